"""Stands in for a desktop's screen saver on the session bus. It says that the screen is locked while it runs."""

from gi.repository import Gio, GLib

NAME = "org.freedesktop.ScreenSaver"
INTERFACE = f"""<node><interface name="{NAME}">
  <method name="GetActive"><arg type="b" direction="out"/></method>
</interface></node>"""


def get_active(*call):
    call[-1].return_value(GLib.Variant("(b)", (True,)))
    bus.flush_sync()
    print("asked", flush=True)


bus = Gio.bus_get_sync(Gio.BusType.SESSION)
bus.register_object(
    "/org/freedesktop/ScreenSaver",
    Gio.DBusNodeInfo.new_for_xml(INTERFACE).interfaces[0],
    get_active,
)
Gio.bus_own_name_on_connection(bus, NAME, Gio.BusNameOwnerFlags.NONE, lambda *_: print("locked", flush=True))
GLib.MainLoop().run()
