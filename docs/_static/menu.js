// On a phone the menus are dialogs, which would stay in front of the section that the reader chose.
document.addEventListener("click", ({ target }) => target.closest("dialog a[href]")?.closest("dialog").close());
