/** `url` if it is relative or http(s). Anything else, such as `javascript:`, must not be followed. */
export function safeLink(url: string | null | undefined): string | undefined {
  const base = "https://relative.invalid";
  return url && URL.canParse(url, base) && /^https?:$/.test(new URL(url, base).protocol) ? url : undefined;
}
