// The least that a Node program can do to ask a model, and so the floor under Longhaul's start.
const { request } = require("node:http");

const headers = { "content-type": "application/json", authorization: `Bearer ${process.env.LONGHAUL_API_KEY}` };
const body = JSON.stringify({ model: "mock", stream: true, messages: [{ role: "user", content: "Hello." }] });
request(`${process.env.LONGHAUL_BASE_URL}/chat/completions`, { method: "POST", headers }, (reply) =>
  reply.resume(),
).end(body);
