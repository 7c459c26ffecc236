// Browsers allow six connections per host. So visible tabs share one stream per URL, the URLs past
// MAX_STREAMS are polled, and hidden tabs open nothing. Web Locks are missing on plain HTTP, so the
// tabs elect the oldest of each URL over a BroadcastChannel.
const indicator = document.getElementById("connection");
const LABELS = { live: "Live", offline: "Offline. Reconnecting…", gone: "Not shared", "signed-out": "Signed out" };
const MAX_STREAMS = 4;
// The server sends a ping every 4 seconds.
const TIMEOUT_MS = 8000;
const RETRY_MS = 1000;
const HEARTBEAT_MS = 1000;
const PEER_TIMEOUT_MS = 3000;
// As in crawl_site/server/frames.py.
export const PANEL_SEPARATOR = "<!--|-->";
const UNCHANGED_PANEL = "=";

/**
 * Pass each event's data to `onData`, reconnecting as needed. Return an unsubscribe function.
 * The server does not repeat `heldMessage`, the `{ digest, data }` that the page was loaded with.
 */
export function subscribeToStream({ query = "", heldMessage, onData, onGone }) {
  const url = indicator.dataset.streamUrl + query;
  const channel = new BroadcastChannel("streams");
  // Keyed by id, which is the time at which the tab became visible.
  const peers = new Map();
  let id, role, connection, lastMessage;

  function handleMessage({ status, data }) {
    if (indicator.className !== status) Object.assign(indicator, { className: status, textContent: LABELS[status] });
    if (status === "live") onData(data);
    if (status === "gone") onGone();
  }

  function publishMessage(status, data) {
    if (lastMessage?.status === status && lastMessage.data === data && role === "poll") return;
    lastMessage = { status, data };
    handleMessage(lastMessage);
    if ([...peers.values()].some((peer) => peer.url === url)) sendHeartbeat(lastMessage);
  }

  const sendHeartbeat = (message) => id && channel.postMessage({ id, url, message });

  function updateRole() {
    for (const [peerId, { expiryTime }] of peers) if (expiryTime < performance.now()) peers.delete(peerId);
    const olderPeers = [...peers].filter(([peerId]) => peerId < id);
    const olderUrls = new Set(olderPeers.map(([, peer]) => peer.url));
    const newRole = !id || olderUrls.has(url) ? null : olderUrls.size < MAX_STREAMS ? "stream" : "poll";
    if (newRole === role) return;
    role = newRole;
    lastMessage = undefined;
    connection?.abort();
    if (role) runConnection(url, heldMessage, role === "poll", publishMessage, (connection = new AbortController()).signal);
  }

  function leaveElection() {
    if (id) channel.postMessage({ id });
    id = null;
    updateRole();
  }

  function joinElection() {
    leaveElection();
    if (document.hidden) return;
    id = Date.now() + Math.random();
    channel.postMessage({ id, url, isJoining: true });
    updateRole();
  }

  channel.onmessage = ({ data: peer }) => {
    // A peer that had expired has missed messages, like one that joins.
    const isNew = peer.isJoining || (peer.url && !peers.has(peer.id));
    if (peer.url) peers.set(peer.id, { url: peer.url, expiryTime: performance.now() + PEER_TIMEOUT_MS });
    else peers.delete(peer.id);
    updateRole();
    if (isNew) sendHeartbeat(lastMessage);
    if (peer.message && peer.url === url && !role) handleMessage(peer.message);
  };
  const heartbeatTimer = setInterval(() => (updateRole(), sendHeartbeat()), HEARTBEAT_MS);
  const listeners = new AbortController();
  for (const type of ["visibilitychange", "pageshow", "online", "offline"]) {
    addEventListener(type, (event) => event.persisted === false || joinElection(), listeners);
  }
  addEventListener("pagehide", leaveElection, listeners);
  joinElection();
  return () => {
    listeners.abort();
    clearInterval(heartbeatTimer);
    leaveElection();
    channel.close();
  };
}

// With `isPolling`, each connection is closed after its first message.
function runConnection(url, heldMessage, isPolling, publishMessage, signal) {
  let source, timer, panels;

  function closeSource() {
    source.close();
    clearTimeout(timer);
  }

  function scheduleRetry(status, data) {
    if (signal.aborted) return;
    closeSource();
    // A disabled link may be enabled again.
    timer = setTimeout(openSource, RETRY_MS * ({ live: 1, offline: 1 + Math.random() }[status] ?? 3));
    publishMessage(status, data);
  }

  function resetTimeout() {
    clearTimeout(timer);
    timer = setTimeout(scheduleRetry, TIMEOUT_MS, "offline");
  }

  // EventSource hides the HTTP status, so request the page's.
  async function fetchFailureStatus() {
    const options = { method: "HEAD", signal: AbortSignal.timeout(TIMEOUT_MS / 4) };
    const response = await fetch(location.href, options).catch(() => null);
    return response?.status === 404 ? "gone" : response?.redirected ? "signed-out" : "offline";
  }

  // Patches are applied here, so that tabs that join later get a whole message.
  function handleData(event) {
    if (event.type !== "unchanged") panels = event.data.split(PANEL_SEPARATOR).map((panel, index) => (panel === UNCHANGED_PANEL ? panels[index] : panel));
    const data = panels.join(PANEL_SEPARATOR);
    if (isPolling) return scheduleRetry("live", data);
    resetTimeout();
    publishMessage("live", data);
  }

  function openSource() {
    panels = heldMessage?.data.split(PANEL_SEPARATOR);
    source = new EventSource(heldMessage ? `${url}${url.includes("?") ? "&" : "?"}held=${heldMessage.digest}` : url);
    resetTimeout();
    source.onmessage = handleData;
    source.addEventListener("patch", handleData);
    source.addEventListener("unchanged", handleData);
    source.addEventListener("ping", resetTimeout);
    source.addEventListener("gone", () => scheduleRetry("gone"));
    source.onerror = async () => {
      const isRejected = source.readyState === EventSource.CLOSED;
      closeSource();
      scheduleRetry(isRejected ? await fetchFailureStatus() : "offline");
    };
  }

  openSource();
  signal.addEventListener("abort", closeSource);
}
