// A classic script, so that it runs before the first paint. Django's admin uses the same key.
{
  const STORAGE_KEY = "theme";
  const systemQuery = matchMedia("(prefers-color-scheme: light)");
  // Changing the condition of the light palette's rule avoids a second copy of the palette.
  const rules = [...(document.getElementById("base-styles").sheet?.cssRules ?? [])];
  const lightMedia = rules.find((rule) => rule.media?.mediaText.includes("color-scheme"))?.media ?? {};
  const MEDIA_BY_THEME = { light: "all", dark: "print" };
  const defaultMedia = lightMedia.mediaText;
  let theme;

  const isLight = () => (theme in MEDIA_BY_THEME ? theme === "light" : systemQuery.matches);

  const applyTheme = () => {
    lightMedia.mediaText = MEDIA_BY_THEME[theme] ?? defaultMedia;
    document.getElementById("theme-switch")?.setAttribute("aria-pressed", isLight());
  };

  const loadTheme = () => {
    try {
      theme = localStorage.getItem(STORAGE_KEY);
    } catch {} // Storage is blocked, so the system's theme applies.
    applyTheme();
  };

  addEventListener("click", ({ target }) => {
    if (!target.closest?.("#theme-switch")) return;
    theme = isLight() ? "dark" : "light";
    applyTheme();
    try {
      localStorage.setItem(STORAGE_KEY, theme);
    } catch {} // Storage is blocked, so `theme` lasts until the next page load.
  });
  addEventListener("storage", ({ key }) => key === STORAGE_KEY && loadTheme());
  addEventListener("DOMContentLoaded", applyTheme);
  systemQuery.addEventListener("change", applyTheme);
  loadTheme();
}
