// The calls of Routes.java. Their results are the records of the api module.

/** @typedef {Record<string, string | number | boolean | null | undefined>} Fields */

export const OWN_HEADER = "x-skerry-console";
const READ_MILLIS = 30_000;

class Refusal extends Error {
  /** @param {number} status the HTTP status, or 0 if no answer came */
  constructor(status, message = "This node does not answer") {
    super(message);
    this.status = status;
  }
}

/** @param {Fields} fields */
function encode(fields) {
  return new URLSearchParams(Object.entries(fields).map(([name, value]) => [name, value ?? ""]));
}

/** @param {Fields} fields */
export function urlOf(path, fields) {
  return `api/${path}?${encode(fields)}`;
}

/** What an answer holds, unless it is an error. */
export function resultOf(status, text) {
  let result;
  try {
    result = JSON.parse(text);
  } catch {
    throw new Refusal(0);
  }
  if (status !== 200) throw new Refusal(status, result.message);
  return result;
}

async function call(method, path, fields) {
  const request = {
    method,
    headers: { [OWN_HEADER]: "1" },
    body: method === "POST" ? encode(fields) : null,
    // A node that hangs must not go on looking healthy.
    signal: method === "GET" ? AbortSignal.timeout(READ_MILLIS) : null,
  };
  const [status, text] = await fetch(urlOf(path, request.body ? {} : fields), request)
    .then(async response => [response.status, await response.text()])
    .catch(() => [0, ""]);
  if (status === 401 && path !== "session") dispatchEvent(new Event("signedout"));
  return resultOf(status, text);
}

export const get = (path, fields = {}) => call("GET", path, fields);
export const post = (path, fields = {}) => call("POST", path, fields);
export const put = (path, fields = {}) => call("PUT", path, fields);
export const remove = (path, fields = {}) => call("DELETE", path, fields);

/** For `catch`: null stands for what the key may not see. */
export function unlessDenied(error) {
  if (error.status !== 403) throw error;
  return null;
}
