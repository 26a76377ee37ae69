"use client";

import { useEffect, useState } from "react";

/** Text that outlasts a reload or a visit to another page, for as long as the tab is open and `original` is the same. */
export function useDraft(key: string, original: string): [string, (text: string) => void, () => void] {
  const [text, setText] = useState(original);
  useEffect(() => {
    const draft = JSON.parse(sessionStorage.getItem(key) ?? "null");
    if (draft?.original === original) setText(draft.text);
  }, [key, original]);
  function edit(edited: string): void {
    setText(edited);
    sessionStorage.setItem(key, JSON.stringify({ original, text: edited }));
  }
  return [text, edit, (): void => sessionStorage.removeItem(key)];
}
