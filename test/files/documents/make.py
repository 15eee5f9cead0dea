"""Makes this folder's documents. Needs python-docx, openpyxl, reportlab and LibreOffice."""
import datetime, os, subprocess, tempfile
import docx, openpyxl
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from openpyxl.chart import BarChart, Reference
from openpyxl.comments import Comment
from openpyxl.styles import Font
from PIL import Image, ImageDraw
from reportlab.pdfgen.canvas import Canvas

os.chdir(os.path.dirname(os.path.abspath(__file__)))
scratch = tempfile.mkdtemp()

def convert(path, kind):
    subprocess.run(["soffice", f"-env:UserInstallation=file://{scratch}/profile", "--headless", "--convert-to", kind, path], check=True)

def flat(name, kind, body):
    spaces = dict(office="office", text="text", table="table", draw="drawing", presentation="presentation", svg="svg-compatible")
    declared = " ".join(f'xmlns:{key}="urn:oasis:names:tc:opendocument:xmlns:{value}:1.0"' for key, value in spaces.items())
    with open(f"{scratch}/{name}", "w") as file:
        file.write(f'<?xml version="1.0"?><office:document {declared} xmlns:dc="http://purl.org/dc/elements/1.1/" office:version="1.2" '
                   f'office:mimetype="application/vnd.oasis.opendocument.{kind}"><office:body><office:{kind}>{body}</office:{kind}></office:body></office:document>')
    return f"{scratch}/{name}"

d = docx.Document()
d.sections[0].header.paragraphs[0].text = "DRAFT"
d.add_heading("合同 Contract", 1)
for text in ["First", "Second"]: d.add_paragraph(text, "List Number")
d.add_paragraph("Plain")
table = d.add_table(3, 3, "Table Grid")
for cell, text in zip(table._cells, ["Region", "Debit", "Credit", "North", "10", "", "", "", "25"]): cell.text = text
table.cell(1, 0).merge(table.cell(2, 0))
table.cell(2, 2).paragraphs[0].alignment = 2
d.add_paragraph("Third", "List Number")
numbering = d.part.numbering_part.element
numbering.insert(0, parse_xml(f'<w:abstractNum {nsdecls("w")} w:abstractNumId="90"><w:lvl w:ilvl="0"><w:start w:val="11"/><w:numFmt w:val="chineseCountingThousand"/><w:lvlText w:val="第%1条"/></w:lvl><w:lvl w:ilvl="1"><w:start w:val="1"/><w:numFmt w:val="lowerLetter"/><w:lvlText w:val="(%2)"/></w:lvl></w:abstractNum>'))
number = numbering.add_num(90).numId
for level, text in [(0, "付款"), (1, "Cash"), (1, "Card"), (0, "交货"), (1, "Ship")]:
    item = d.add_paragraph(text)._p.get_or_add_pPr().get_or_add_numPr()
    item.get_or_add_ilvl().val, item.get_or_add_numId().val = level, number
p = d.add_paragraph("The dose is ")
p._p.append(parse_xml(f'<m:oMath {nsdecls("m")}><m:r><m:t>d=0.35w</m:t></m:r></m:oMath>'))
p.add_run(" per day.")
p = d.add_paragraph("Pay in ")
for tag, inner, text in [("del", "delText", 60), ("ins", "t", 15)]:
    p._p.append(parse_xml(f'<w:{tag} {nsdecls("w")} w:id="{text}" w:author="Seller"><w:r><w:{inner}>{text}</w:{inner}></w:r></w:{tag}>'))
p.add_run(" days.")
p = d.add_paragraph("Up to 10")
p.add_run("6").font.superscript = True
p.add_run(" free").font.strike = True
d.save("contract.docx")
convert("contract.docx", "pdf")

convert(flat("notes.fodt", "text", '<text:p>Rent<text:note text:note-class="footnote"><text:note-body><text:p>Before tax.</text:p></text:note-body></text:note> is due'
  '<office:annotation><dc:creator>Buyer</dc:creator><text:p>Rejected.</text:p></office:annotation></text:p>'
  '<text:p><draw:frame text:anchor-type="paragraph" svg:width="5cm" svg:height="2cm"><draw:text-box><text:p>In a box</text:p></draw:text-box></draw:frame></text:p>'), "docx")

def frame(text, kind=""):
    return f'<draw:frame {kind} svg:width="9cm" svg:height="2cm"><draw:text-box><text:p>{text}</text:p></draw:text-box></draw:frame>'
rows = "".join("<table:table-row>" + "".join(f"<table:table-cell><text:p>{c}</text:p></table:table-cell>" for c in row) + "</table:table-row>" for row in [["Q1", "Q2"], ["", "7"]])
notes = frame("Mention the delay", 'presentation:class="notes"')
convert(flat("deck.fodp", "presentation", f'<draw:page>{frame("季度回顾")}<presentation:notes>{notes}</presentation:notes></draw:page>'
  f'<draw:page><draw:frame svg:width="9cm" svg:height="4cm"><table:table><table:table-column/><table:table-column/>{rows}</table:table></draw:frame></draw:page>'), "pptx")

book = openpyxl.Workbook()
sheet = book.active
sheet.title = "Costs"
for row in [["Paper", 120], ["Ink", 80], ["Total", "=SUM(B1:B2)"]]: sheet.append(row)
for label, value, pattern in [("Rate", 0.125, "0.0%"), ("Start", datetime.time(8, 30), "h:mm:ss"), ("Worked", 1.5, "[h]:mm"), ("Error", "#DIV/0!", "General"),
    ("Price", 1234.567, '"¥"#,##0.00'), ("Day", datetime.date(2024, 3, 4), 'yyyy"年"m"月"d"日"'), ("Due", datetime.date(2024, 3, 4), "d/m/yy"), ("Code", 42, "00000"), ("Old", 1, "General")]:
    sheet.append([label, value])
    sheet.cell(sheet.max_row, 2).number_format = pattern
sheet["A12"].font = Font(strike=True)
sheet.row_dimensions[12].hidden = True
sheet.column_dimensions["C"].hidden = True
sheet["B1"].comment = Comment("Estimate", "Buyer")
sheet.merge_cells("A20:B20")
sheet["A20"] = "End"
book.create_sheet("Workings").sheet_state = "hidden"
chart = BarChart()
chart.title = "Spending"
chart.add_data(Reference(sheet, 2, 1, 2, 2))
book.create_chartsheet("Chart").add_chart(chart)
book.epoch = openpyxl.utils.datetime.CALENDAR_MAC_1904
book.save("costs.xlsx")

form = Canvas("form.pdf")
for y, label in [(700, "Applicant:"), (660, "Amount:"), (620, "Urgent:"), (580, "Plan:"), (540, "Pay by:")]: form.drawString(50, y, label)
form.acroForm.textfield(name="a", value="Ada Example", x=150, y=695, height=20)
form.acroForm.textfield(name="b", value="4200", x=150, y=655, height=20)
form.acroForm.checkbox(name="c", checked=True, x=150, y=615)
form.acroForm.choice(name="d", value="Gold", options=["Basic", "Gold"], x=150, y=575, height=20)
for x, value in [(150, "cash"), (200, "card")]: form.acroForm.radio(name="e", value=value, selected=value == "card", x=x, y=535)
form.textAnnotation("Check this", Rect=(300, 700, 320, 720))
form.showPage()
scan = Image.new("L", (120, 60), 255)
ImageDraw.Draw(scan).text((10, 20), "Scanned 4711", fill=0)
form.drawInlineImage(scan, 50, 500, 480, 240)
form.drawString(300, 30, "2")
form.save()
