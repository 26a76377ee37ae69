/** Reads server-sent events in the background, until it is closed or the stream ends. */
export function readEvents(stream: ReadableStream<Uint8Array>) {
  const events: { id?: string; event: string; data: any }[] = [];
  const reader = stream.pipeThrough(new TextDecoderStream()).getReader();
  async function read() {
    let rest = "";
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      const frames = (rest + chunk.value).split("\n\n");
      rest = frames.pop()!;
      for (const frame of frames) {
        const fields = Object.fromEntries(frame.split("\n").map((field) => field.split(/: (.*)/s)));
        events.push({ ...fields, data: JSON.parse(fields.data) });
      }
    }
  }
  const ended = read().catch((error) => error);
  const dataOf = (name: string) => events.filter(({ event }) => event === name).map(({ data }) => data);
  return { events, ended, dataOf, texts: () => dataOf("line").map(({ text }) => text), close: () => reader.cancel() };
}
