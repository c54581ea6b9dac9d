// The links are changed in place. Drawn anew, they would lose the focus, and a click under way.
const SIDEBAR_COVERS_PAGE = matchMedia("(max-width: 767px)");

export default function ({ parentElement, data }) {
  const menu = parentElement.querySelector("nav");
  if (menu.links !== data.links) menu.innerHTML = menu.links = data.links;
  for (const link of menu.querySelectorAll("a")) {
    link.search = data.query;
    link.ariaCurrent = link.dataset.page === data.page ? "page" : null;
    link.onclick = () => {
      if (SIDEBAR_COVERS_PAGE.matches)
        document.querySelector('[data-testid="stSidebarCollapseButton"] button')?.click();
    };
  }
}
