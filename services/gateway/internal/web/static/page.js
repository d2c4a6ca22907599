// Conveniences. Every page can be read, and every form sent, without them.
"use strict";

const root = document.documentElement;

function remember(name, value) {
  document.cookie = `${name}=${value}; path=/; max-age=31536000; samesite=lax`;
}

// The server words times and resolves days, so it has to be told the zone.
const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
const knowsZone = () => document.cookie.split("; ").includes(`tz=${zone}`);
if (zone && !knowsZone()) {
  remember("tz", zone);
  const isReport = document.querySelector(".filters, .turn");
  if (isReport && knowsZone() && root.dataset.zone !== zone) location.reload();
}

document.getElementById("theme")?.addEventListener("click", () => {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const next = (root.dataset.theme || system) === "dark" ? "light" : "dark";
  root.dataset.theme = next === system ? "" : next;
  remember("theme", root.dataset.theme);
});

for (const button of document.querySelectorAll("[data-copy]")) {
  const label = button.textContent;
  const say = (text) => {
    button.style.minWidth = `${button.offsetWidth}px`;
    button.textContent = document.getElementById("announce").textContent = text;
    setTimeout(() => (button.textContent = label), 1500);
  };
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(button.dataset.copy);
      say("Copied");
    } catch {
      say("Not allowed to copy");
    }
  });
}

// Empty filters stay out of the address, so that it is short enough to pass on.
document.addEventListener("formdata", ({ target, formData }) => {
  if (target.method !== "get") return;
  for (const [name, value] of [...formData]) {
    if (value === "") formData.delete(name);
  }
});

document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.closest("input, select")) return;
  event.preventDefault();
  const query = document.getElementById("query");
  if (query) {
    query.focus();
    query.select();
  } else {
    location.assign("/#query");
  }
});

document.querySelector(".masthead [aria-current]")?.parentElement.scrollTo({
  left: document.querySelector(".masthead [aria-current]").offsetLeft - innerWidth / 2,
});
