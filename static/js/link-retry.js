// A players' link that is off may be turned on again.
setInterval(async () => {
  const response = !document.hidden && (await fetch(location.href, { method: "HEAD" }).catch(() => null));
  if (response?.ok) location.reload();
}, 3000);
