// Shows markup that the server has escaped, and reports a click on a term or a sense without reloading the page.
export default function ({ data, parentElement, setTriggerValue }) {
  const box = parentElement.querySelector(".k-links");
  if (box.dataset.shown !== data) {
    const scrolled = box.querySelector(".k-scroll")?.scrollTop ?? 0;
    box.innerHTML = box.dataset.shown = data;
    // The chosen sense must be in sight, however far down its list it is.
    const chosen = box.querySelector(".chosen");
    if (chosen) {
      const list = chosen.parentElement, top = chosen.getBoundingClientRect().top - list.getBoundingClientRect().top;
      list.scrollTop = Math.min(Math.max(scrolled, top + chosen.offsetHeight - list.clientHeight), top);
    }
  }
  box.onclick = (event) => {
    const target = event.target.closest("[data-word]");
    if (!target || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    setTriggerValue("follow", { ...target.dataset });
  };
}
