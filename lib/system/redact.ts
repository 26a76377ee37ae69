import { knownSecrets } from "./env";

let known = { count: 0, spellings: [] as string[] };

/** As it is, inside a JSON string and inside an address. */
function spellingsOf(secret: string): string[] {
  return [secret, JSON.stringify(secret).slice(1, -1), encodeURIComponent(secret)];
}

/** Apply to any text from outside before it is stored, logged, shown or sent on. */
export function redact(text: string): string {
  const secrets = knownSecrets();
  if (secrets.size !== known.count) {
    // Longest first, so that a secret which holds another leaves no remainder.
    const spellings = [...new Set([...secrets].flatMap(spellingsOf))].sort((a, b) => b.length - a.length);
    known = { count: secrets.size, spellings };
  }
  return known.spellings.reduce((clean, spelling) => clean.replaceAll(spelling, "[redacted]"), text);
}
