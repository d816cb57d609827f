// A list beside the detail of its chosen row. A narrow page shows only one of the two.

// split lets the arrows move through a view's list. It returns a function that draws the
// detail, and takes the focus along if that hides, removes or disables what had it.
export function split(view) {
  const rows = view.querySelector('.rows'), detail = view.querySelector('.detail');
  const usable = el => view.contains(el) && el.checkVisibility() && !el.disabled;
  let lastRow = null;
  detail.tabIndex = -1;
  rows.addEventListener('focusin', event => { lastRow = event.target; });
  rows.onkeydown = event => {
    const to = { ArrowDown: event.target.nextSibling, ArrowUp: event.target.previousSibling }[event.key];
    if (!to) return;
    event.preventDefault();
    to.focus();
    if (detail.checkVisibility()) to.click();
  };
  return (chosen, draw) => {
    const focused = document.activeElement, had = view.contains(focused);
    view.classList.toggle('chosen', chosen);
    draw();
    if (had && !usable(focused)) (chosen ? [detail.querySelector('.back'), detail] : [lastRow, rows.firstChild]).find(usable)?.focus();
  };
}
