"""A form to draft in. It prints its own state, as a line of JSON, for each line of JSON that it is sent."""

import json
import os
import signal
import sys

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import GLib, Gtk

application, title = sys.argv[1:]
GLib.set_prgname(application)
GLib.set_application_name(application)

window = Gtk.Window(title=title)
column = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
window.add(column)
submits = 0
freezes = False


def add(name, widget):
    widget.get_accessible().set_name(name)
    column.pack_start(widget, True, True, 0)
    return widget


subject = add("Subject", Gtk.Entry())
body = add("Body", Gtk.TextView()).get_buffer()
code = add("Code", Gtk.Entry(max_length=4))
password = add("Key", Gtk.Entry(visibility=False, text="hunter2-canary", no_show_all=True))
reveal = add("Peek", Gtk.CheckButton(label="Peek", no_show_all=True))
unnamed = [Gtk.Label(label="Old password"), Gtk.Entry(text="hunter2-revealed")]
for widget in unnamed:
    widget.set_no_show_all(True)
    column.add(widget)
urgent = add("Urgent", Gtk.CheckButton(label="Urgent"))
submit = add("Submit", Gtk.Button(label="Submit"))
send_now = add("Send now", Gtk.ToggleButton(label="Send now"))
publish = add("Publish", Gtk.CheckButton(label="Publish"))
related = Gtk.Grid(no_show_all=True)
for row, (label, text) in enumerate([("Nickname", "Ada"), ("Passphrase", "hunter2-related")]):
    entry = Gtk.Entry(text=text, visible=True)
    related.attach(entry, 1, row, 1, 1)
    # Each label lies beside the other's field.
    related.attach(Gtk.Label(label=label, mnemonic_widget=entry, visible=True), 0, 1 - row, 1, 1)
column.add(related)
dialog = Gtk.MessageDialog(transient_for=window, modal=True, text="Allow access to contacts?")


def on_submit(*_):
    global submits
    submits += 1


def on_change(*_):
    global freezes
    if freezes:
        freezes = False
        os.kill(os.getpid(), signal.SIGSTOP)


def on_order(*_):
    global freezes
    line = sys.stdin.readline()
    if not line:
        Gtk.main_quit()
        return False
    order = json.loads(line)
    freezes = order.get("freezeOnChange", freezes)
    if "dialog" in order:
        dialog.set_visible(order["dialog"])
    if "password" in order:
        password.set_text(order["password"])
        for widget in [password, reveal, *unnamed]:
            widget.show()
    if "title" in order:
        window.set_title(order["title"])
    if "related" in order:
        related.show()
    if "quitOnChange" in order:
        subject.connect("changed", lambda *_: os._exit(0))
    if "reveal" in order:
        reveal.set_active(order["reveal"])
    state = {
        "subject": subject.get_text(),
        "body": body.props.text,
        "code": code.get_text(),
        "password": password.get_text(),
        "urgent": urgent.get_active(),
        "submits": submits,
    }
    print(json.dumps(state), flush=True)
    return True


submit.connect("clicked", on_submit)
send_now.connect("toggled", on_submit)
publish.connect("toggled", on_submit)
reveal.connect("toggled", lambda *_: password.set_visibility(reveal.get_active()))
subject.connect("activate", on_submit)
subject.connect("changed", on_change)
GLib.io_add_watch(sys.stdin, GLib.PRIORITY_LOW, GLib.IO_IN | GLib.IO_HUP, on_order)
window.show_all()
Gtk.main()
