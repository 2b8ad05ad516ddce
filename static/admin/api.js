// Calls to the admin API. Addresses are whole paths, such as `${studyApi}/jobs/3`.

const { root: prefix, study } = document.documentElement.dataset;
let { csrf } = document.documentElement.dataset;

export const root = prefix;
export const studyUrl = `${root}/admin/studies/${study}`;
export const studyApi = `${root}/api/admin/studies/${study}`;

// What the network or a proxy refuses comes without words.
const UNEXPLAINED = {
  0: "The server cannot be reached. Check your connection, and try again.",
  413: "This is larger than the server's proxy allows.",
};

export class ApiError extends Error {
  /** `problems` maps dotted paths in the study file to what is wrong there. Status 0 means no reply. */
  constructor(status, { code, message, problems } = {}) {
    super(message ?? UNEXPLAINED[status] ?? `The server is not answering as it should (error ${status}). Try again in a moment.`);
    Object.assign(this, { status, code, problems });
  }
}

/** Send again with the newest sign-in, if there has been one in another tab: a reload would lose edits. */
async function withNewestSignIn(send) {
  try {
    return await send();
  } catch (error) {
    if (error.code !== "csrf") throw error;
    ({ csrf } = (await fetchPage(`${root}/admin/account`)).documentElement.dataset);
    return send();
  }
}

/** Send JSON and return the reply's JSON, or throw an ApiError. */
export const api = (method, url, body) => withNewestSignIn(() => sendJson(method, url, body));

/** Send a file as the request's body. `onProgress` gets the share sent. */
export const upload = (url, file, onProgress = () => {}) =>
  withNewestSignIn(() => sendFile(url, file, onProgress));

/** A page, or a part of one, as a document. */
export async function fetchPage(url) {
  const text = await (await request(url)).text().catch(unreachable);
  return new DOMParser().parseFromString(text, "text/html");
}

/** A whole file, under the name that the server gives it. */
export async function fetchFile(url) {
  const response = await request(url);
  const [, name = ""] = response.headers.get("Content-Disposition")?.match(/filename="(.*)"/) ?? [];
  const content = await response.blob().catch(unreachable);
  return new File([content], decodeURIComponent(name), { type: content.type });
}

function unreachable() {
  throw new ApiError(0);
}

async function request(url, options) {
  const response = await fetch(url, options).catch(unreachable);
  if (!response.ok) throw new ApiError(response.status, await response.json().catch(() => undefined));
  return response;
}

async function sendJson(method, url, body) {
  const headers = { "X-CSRF-Token": csrf, "Content-Type": "application/json" };
  return (await request(url, { method, headers, body: JSON.stringify(body) })).json().catch(() => undefined);
}

function sendFile(url, file, onProgress) {
  return new Promise((resolve, reject) => {
    const xhr = new XMLHttpRequest(); // fetch cannot report an upload's progress
    xhr.open("POST", `${url}${url.includes("?") ? "&" : "?"}name=${encodeURIComponent(file.name)}`);
    xhr.setRequestHeader("X-CSRF-Token", csrf);
    xhr.responseType = "json";
    xhr.upload.onprogress = (event) => onProgress(event.loaded / (event.total || 1));
    xhr.onerror = () => reject(new ApiError(0));
    xhr.onload = () =>
      xhr.status < 300
        ? resolve(xhr.response)
        : reject(new ApiError(xhr.status, xhr.response ?? {}));
    xhr.send(file);
  });
}
