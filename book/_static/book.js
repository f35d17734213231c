// Paper is white and cannot be clicked: print in the light theme, with the solutions open.
let restore = () => {};
addEventListener("beforeprint", () => {
  const root = document.documentElement.dataset;
  const theme = root.theme;
  const closed = document.querySelectorAll(".tag_solution details:not([open])");
  root.theme = "light";
  closed.forEach((each) => (each.open = true));
  restore = () => {
    root.theme = theme;
    closed.forEach((each) => (each.open = false));
  };
});
addEventListener("afterprint", () => restore());

// On a phone the contents cover the page, so a tap on one of them closes the list.
addEventListener("click", (event) => event.target.closest("dialog a[href]")?.closest("dialog").close());

function markWhatScrolls() {
  for (const each of document.querySelectorAll("article :is(div, pre)")) {
    const scrolls = ["auto", "scroll"].includes(getComputedStyle(each).overflowX);
    each.classList.toggle("scrolls", scrolls && each.scrollWidth > each.clientWidth + 4);
  }
}
addEventListener("load", () => {
  new ResizeObserver(markWhatScrolls).observe(document.querySelector("main"));
  const sidebar = document.querySelector(".bd-sidebar-primary");
  const current = sidebar.querySelector("a.current");
  if (current) sidebar.scrollTop += current.getBoundingClientRect().top - innerHeight / 2;
});
