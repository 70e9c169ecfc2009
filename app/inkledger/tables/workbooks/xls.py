"""What an XLS file shows beside its values: formats, indents and hidden rows."""

import io

from inkledger.tables.workbooks.sheet import Sheet, code_format


def add_details(data: bytes, sheets: dict[str, Sheet]) -> None:
    import xlrd

    book = xlrd.open_workbook(
        file_contents=data,
        formatting_info=True,
        ragged_rows=True,
        logfile=io.StringIO(),
        ignore_workbook_corruption=True,
    )
    styles = {}
    for index, style in enumerate(book.xf_list):
        form = book.format_map.get(style.format_key)
        pattern, indent = (form and form.format_str) or "", style.alignment.indent_level
        if indent or code_format(pattern):
            styles[index] = pattern, indent
    for found in book.sheets():
        sheet = sheets.get(found.name, Sheet(None))
        sheet.hidden_rows += [row + 1 for row, info in found.rowinfo_map.items() if info.hidden]
        for row in range(found.nrows if styles else 0):
            for column in range(found.row_len(row)):
                if style := styles.get(found.cell_xf_index(row, column)):
                    sheet.style(row + 1, column, *style)
