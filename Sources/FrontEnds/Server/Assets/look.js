// The text size and theme of this device. It runs before the page is drawn, so that nothing flashes.

{
  const root = document.documentElement;
  const apply = (name, value) => {
    root.dataset[name] = value;
    if (name === "size") root.style.fontSize = value && `${value}%`;
  };
  root.classList.add("scripted");
  for (const name of ["size", "theme"]) apply(name, localStorage.getItem(name) ?? "");

  addEventListener("DOMContentLoaded", () => {
    for (const select of document.querySelectorAll(".looks select")) {
      select.value = root.dataset[select.name];
      select.addEventListener("change", () => {
        apply(select.name, select.value);
        localStorage.setItem(select.name, select.value);
      });
    }
  });
}
