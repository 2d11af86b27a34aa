// Addresses are relative, so the page works under any path.

export class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

export async function call(path, { method = "GET", body, token } = {}) {
  const headers = { ...(token && { Authorization: `Bearer ${token}` }) };
  if (body) headers["Content-Type"] = "application/json";
  const reply = await fetch(path, {
    method,
    headers,
    body: JSON.stringify(body),
    cache: "no-cache",
  });
  const content = await reply.json();
  if (!reply.ok) throw new Refusal(reply.status, content.error);
  return content;
}
