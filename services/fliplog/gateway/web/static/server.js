// Requests to the server, each with a deadline, and the notice that shows while it is unreachable.

const DEADLINE_SECONDS = 15;

export const pause = (seconds) => new Promise((done) => setTimeout(done, 1000 * seconds));

// The response, and its body as `page`. Null if no whole answer came in time.
export async function request(url, options = {}) {
  try {
    const signal = AbortSignal.timeout(1000 * DEADLINE_SECONDS);
    const response = await fetch(url, { headers: { Accept: "text/html" }, signal, ...options });
    return { response, page: new DOMParser().parseFromString(await response.text(), "text/html") };
  } catch {
    return null;
  }
}

// A GET. Null, with the page marked as out of date, if the server could not say how things are.
export async function read(url) {
  const answer = await request(url);
  const failed = !answer || answer.response.status >= 500 || answer.response.status === 429;
  document.body.classList.toggle("offline", failed);
  document.getElementById("offline").hidden = !failed;
  return failed ? null : answer;
}
