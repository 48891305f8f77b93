"""A saved widget is only a reference into a kernel. Once that is gone, it opens as "model not found"."""

from typing import Any

from jupyter_server.services.contents.largefilemanager import AsyncLargeFileManager

_WIDGET = "application/vnd.jupyter.widget-view+json"
_INSTEAD = "(To bring this live part back, choose Run > Run All Above Selected Cell, then run this cell.)"


class WithoutDeadWidgets(AsyncLargeFileManager):
    """Opens a notebook that has no kernel with a line of advice in place of each widget."""

    async def get(self, path: str, *arguments: Any, **keywords: Any) -> dict[str, Any]:
        model = await super().get(path, *arguments, **keywords)
        if model["type"] != "notebook" or not model["content"]:
            return model
        if not await self.parent.session_manager.session_exists(model["path"]):  # type: ignore[union-attr]
            for cell in model["content"]["cells"]:
                for output in cell.get("outputs", []):
                    if _WIDGET in output.get("data", {}):
                        output["data"] = {"text/plain": _INSTEAD}
        return model
