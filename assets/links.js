// Shows markup that the server has escaped, and reports a click on a term or a sense without reloading the page.
export default function ({ data, parentElement, setTriggerValue }) {
  const box = parentElement.querySelector(".k-links");
  if (box.dataset.shown !== data) box.innerHTML = box.dataset.shown = data;
  box.onclick = (event) => {
    const target = event.target.closest("[data-word]");
    if (!target || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    setTriggerValue("follow", { ...target.dataset });
  };
}
