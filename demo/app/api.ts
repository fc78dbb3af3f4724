/** Calls the demo's server: a POST if there is a body. */
export async function call(path: string, body?: object): Promise<Response> {
  const post = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`/api/${path}`, post);
  if (!response.ok) throw new Error(await response.text());
  return response;
}
