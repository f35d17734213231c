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
