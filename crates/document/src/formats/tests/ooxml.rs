use super::*;

fn links(all: &[(&str, &str)]) -> String {
    let link = |(id, (kind, target))| {
        format!(r#"<Relationship Id="r{id}" Type="x/{kind}" Target="{target}"/>"#)
    };
    format!(
        "<Relationships>{}</Relationships>",
        String::from_iter(all.iter().copied().enumerate().map(link))
    )
}

/// Its styles of cell are: general, the format `code`, and struck out.
pub(super) fn workbook(sheet: &str, strings: &str, code: &str) -> Vec<u8> {
    let styles = format!(
        r#"<styleSheet><numFmts><numFmt numFmtId="164" formatCode='{code}'/></numFmts>
        <fonts><font/><font><strike/></font></fonts><cellStyleXfs><xf fontId="1"/></cellStyleXfs>
        <cellXfs><xf/><xf numFmtId="164"/><xf fontId="1"/></cellXfs></styleSheet>"#
    );
    zip(&[
        ("xl/workbook.xml", r#"<workbook><sheet name="Q&amp;A" r:id="r0"/></workbook>"#),
        ("xl/_rels/workbook.xml.rels", &links(&[("worksheet", "/xl/Sheets/a.xml")])),
        ("xl/sheets/a.xml", &format!("<worksheet>{sheet}</worksheet>")),
        ("xl/sharedStrings.xml", &format!("<sst>{strings}</sst>")),
        ("xl/styles.xml", &styles),
    ])
}

#[test]
fn a_number_is_read_as_it_is_shown_and_as_it_was_typed() {
    for (code, stored, as_shown, as_typed) in [
        ("#,##0.00 &quot;€&quot;", "1234.5", "1,234.50 €", "1234.5"),
        ("0;(0)", "-5", "(5)", "-5"),
        ("0%", "0.155", "16%", "15.5%"),
        ("d mmm yyyy", "46031", "9 Jan 2026", "2026-01-09"),
        ("h:mm", "0.75", "18:00", "18:00:00"),
        ("00000", "2139", "02139", "2139"),
        ("$#,##0,,&quot;M&quot;", "1999999", "$2M", "1999999"),
        ("[>=1000]0,&quot;K&quot;;0", "2999", "3K", "2999"),
        ("[=1]&quot;one&quot;;0", "1", "one", "1"),
        ("0.00", "-1.005", "-1.01", "-1.005"),
        ("0.00", "-0.001", "0.00", "-0.001"),
        ("@", "-5.5", "-5.5", "-5.5"),
        ("0.00E+00", "99.9999", "1.00E+02", "99.9999"),
        ("d mmm", "46031.999999", "10 Jan", "2026-01-10"),
        ("[$-409]d mmm", "46031", "9 Jan", "2026-01-09"),
        ("0.0 [$€-407]", "5", "5.0 €", "5"),
        ("0.0", "0.30000000000000004", "0.3", "0.3"),
    ] {
        let book =
            read("", workbook(&format!(r#"<row><c s="1"><v>{stored}</v></c></row>"#), "", code));
        let views = Vec::from_iter(book.views().unwrap().map(|view| blocks(&view.text)));
        assert_eq!(
            [&views[0], views.last().unwrap()],
            [as_shown, as_typed].map(|it| format!("Q&A|{it}")).each_ref()
        );
    }
}

#[test]
fn a_sheet_shows_only_what_is_on_the_screen() {
    let strings = "<si><r><t>fee </t></r><r><rPr><strike/></rPr><t>100</t></r><r><t>10</t></r>
        <r><rPr><vertAlign val='superscript'/></rPr><t>2</t></r><rPh><t>reading</t></rPh></si><si><t>a_x000D_b</t></si>";
    let sheet = r#"<cols><col min="2" max="2" width="0"/></cols><sheetData>
        <row r="2"><c t="s"><v>0</v></c><c><v>11</v></c><c r="AB2" t="s"><v>1</v></c></row>
        <row ht="0"><c><v>12</v></c></row>
        <row><c s="2"><v>13</v></c><c r="C4" s="1"><v>14</v></c><c s="1" t="str"><v>fifteen</v></c></row>
        <row><c r="C5" t="inlineStr"><is><t>merged</t></is></c><c><v>16</v></c><c t="b"><v>1</v></c></row>
        </sheetData><mergeCells count="1"><mergeCell ref="C5:D6"/></mergeCells>"#;
    let book = read("", workbook(sheet, strings, ";;;"));
    assert_eq!(shown(&book), "Q&A|fee 10² a b|merged TRUE");
    assert_eq!(hidden(&book), "100 11 12 13 14 fifteen 16");
    assert_eq!(locator(&book, "b"), "sheet Q&A, cell AB2");
    assert_eq!(locator(&book, "TRUE"), "sheet Q&A, cell E5");
    assert!(book.gap.is_none());
}

#[test]
fn a_formula_with_no_result_is_a_gap_unless_it_gives_an_empty_text() {
    let gap = |cell| {
        read("", workbook(&format!("<row>{cell}</row>"), "", "")).gap.map(|it| it.to_string())
    };
    assert!(gap("<c r='B1'><f>1+1</f><v/></c>").unwrap().contains("cell B1 has no stored result"));
    assert_eq!(gap("<c t='str'><f>T(1)</f><v/></c>"), None);
    assert_eq!(gap("<c><f>1-1</f><v>0</v></c>"), None);
    let stale = zip(&[
        ("xl/workbook.xml", r#"<w><sheet r:id="r0"/><calcPr fullCalcOnLoad="1"/></w>"#),
        ("xl/_rels/workbook.xml.rels", &links(&[("worksheet", "a.xml")])),
        ("xl/a.xml", "<c><f>40+2</f><v>0</v></c>"),
    ]);
    assert!(read("", stale).gap.is_some());
}

#[test]
fn a_format_may_add_words_to_a_text() {
    let book = read("", workbook(r#"<c s="1" t="str"><v>7</v></c>"#, "", "&quot;Room &quot;@"));
    assert_eq!(shown(&book), "Q&A|Room 7");
}

#[test]
fn a_format_in_another_language_or_calendar_is_not_guessed() {
    for code in ["[$-407]d. mmmm yyyy", "[$-411]ggge/m/d", "[$-107041E]d/m/yyyy"] {
        let book = read("", workbook(r#"<c s="1"><v>46031</v></c>"#, "", code));
        assert_eq!(shown(&book), "Q&A|2026-01-09", "{code}");
        assert!(book.gap.unwrap().to_string().contains("as it was typed"));
    }
}

#[test]
fn words_in_any_attribute_or_formula_are_kept_for_the_guard() {
    let sheet = r#"<c><f>IF(A1,"words in a formula")</f><v>1</v></c><hyperlink tooltip="words in a tooltip"/>"#;
    let book = read("", workbook(sheet, "", ""));
    assert_eq!(shown(&book), "Q&A|1");
    assert!(book.markup.unwrap().text.contains("words in a formula\nwords in a tooltip\n"));
}

#[test]
fn a_text_that_many_cells_share_counts_each_time() {
    let cells = "<c t='s'><v>0</v></c>".repeat(100);
    let strings = format!("<si><t>{}</t></si>", "a".repeat(1 << 20));
    assert!(refusal("", workbook(&cells, &strings, "")).contains("64 MiB"));
}

#[test]
fn a_slide_shows_its_shapes_its_charts_and_the_fixed_text_of_its_layout() {
    let shape =
        |properties: &str, runs: &str| format!("<p:sp>{properties}<a:p>{runs}</a:p></p:sp>");
    let run = |text: &str| format!("<a:r><a:t>{text}</a:t></a:r>");
    let slide = [
        shape(
            "",
            r#"<a:r><a:t>10</a:t></a:r><a:r><a:rPr baseline="30000"/><a:t>2</a:t></a:r><a:r><a:rPr strike="sngStrike"/><a:t>struck</a:t></a:r><a:br/><a:r><a:t>m</a:t></a:r>"#,
        ),
        shape(r#"<p:cNvPr hidden="1" descr="described"/>"#, &run("unseen")),
        shape(r#"<a:off x="101" y="0"/><a:ext cx="5" cy="5"/>"#, &run("aside")),
        format!(
            "<mc:Choice>{0}</mc:Choice><mc:Fallback>{0}</mc:Fallback>",
            shape("", &run("once"))
        ),
    ];
    let deck = read(
        "",
        zip(&[
            (
                "ppt/presentation.xml",
                r#"<p><sldId id="9" r:id="r1"/><sldId id="8" r:id="r0"/><sldSz cx="100" cy="100"/></p>"#,
            ),
            (
                "ppt/_rels/presentation.xml.rels",
                &links(&[("slide", "s/1.xml"), ("slide", "s/2.xml")]),
            ),
            ("ppt/s/1.xml", &format!("<p:sld>{}</p:sld>", slide.concat())),
            ("ppt/s/2.xml", &format!("<p:sld>{}</p:sld>", shape("", &run("first")))),
            (
                "ppt/s/_rels/1.xml.rels",
                &links(&[("chart", "../c.xml"), ("slideLayout", "../l.xml")]),
            ),
            (
                "ppt/c.xml",
                "<c><strCache><v>Sales</v></strCache><numCache><v>42</v></numCache><ser><showVal/><numCache><v>7</v></numCache></ser></c>",
            ),
            (
                "ppt/l.xml",
                &format!(
                    "<l>{}{}</l>",
                    shape("<p:ph/>", &run("Click here")),
                    shape("", &run("Draft"))
                ),
            ),
        ]),
    );
    assert_eq!(shown(&deck), "first|10² m|once|Sales|7|Draft");
    assert_eq!(hidden(&deck), "struck described unseen aside 42");
    assert_eq!(locator(&deck, "Sales"), "slide 2");
}
