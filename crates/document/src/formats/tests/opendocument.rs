use super::*;

pub(super) fn file(kind: &str, body: &str) -> Vec<u8> {
    let styles = r#"<office:automatic-styles>
        <style:style style:name="none"><style:text-properties text:display="none"/></style:style>
        <style:style style:name="child" style:parent-style-name="none"/>
        <style:style style:name="struck"><style:text-properties style:text-line-through-style="solid"/></style:style>
        <style:style style:name="up"><style:text-properties style:text-position="33% 58%"/></style:style>
        </office:automatic-styles>"#;
    zip(&[
        ("mimetype", &format!("application/vnd.oasis.opendocument.{kind}")),
        (
            "content.xml",
            &format!("<office:document-content>{styles}{body}</office:document-content>"),
        ),
    ])
}

#[test]
fn a_sentence_runs_on_past_its_notes_comments_and_text_boxes() {
    let text = read(
        "",
        file(
            "text",
            r#"
        <text:tracked-changes><text:deletion><text:p>deleted</text:p></text:deletion></text:tracked-changes>
        <text:h>Terms</text:h>
        <text:p>It<text:s text:c="999999999"/>is<text:note><text:note-citation>1</text:note-citation><text:note-body><text:p>Noted</text:p></text:note-body></text:note>
            1<office:annotation><dc:creator>Clerk</dc:creator><text:p>remark</text:p></office:annotation>0<text:span text:style-name="up">2</text:span><draw:frame>
            <svg:desc>described</svg:desc><draw:text-box><text:p>Boxed</text:p></draw:text-box></draw:frame>
            <text:span text:style-name="struck">not </text:span>due</text:p>
        <text:p text:style-name="child">styled</text:p>
        <text:section text:display="none"><text:p>folded</text:p></text:section>
        <text:p><text:title>Field</text:title></text:p>"#,
        ),
    );
    assert_eq!(shown(&text), "Terms|It is 10² due|Noted|Boxed|Field");
    assert_eq!(hidden(&text), "deleted not remark described styled folded");
    assert_eq!(locator(&text, "due"), "paragraph 2");
}

#[test]
fn repeated_rows_and_columns_are_counted_and_empty_ones_cost_nothing() {
    let book = read(
        "",
        file(
            "spreadsheet",
            r#"<table:table table:name="S">
        <table:table-column table:number-columns-repeated="3"/><table:table-column table:default-cell-style-name="struck"/>
        <table:table-row table:number-rows-repeated="1000000"><table:table-cell table:number-columns-repeated="16384"/></table:table-row>
        <table:table-row table:number-rows-repeated="2">
            <table:table-cell table:number-columns-repeated="2" office:value-type="float" office:value="0.5"><text:p>0,50</text:p></table:table-cell>
            <table:covered-table-cell><text:p>covered</text:p></table:covered-table-cell><table:table-cell><text:p>old</text:p></table:table-cell>
        </table:table-row>
        <table:table-row><table:table-cell table:formula="of:=T(1)"><text:p/></table:table-cell>
            <table:table-cell office:value-type="float" office:value="7"/></table:table-row></table:table>"#,
        ),
    );
    assert_eq!(
        [shown(&book), alternative(&book)],
        ["S|0,50 0,50|0,50 0,50|7", "S|0.5 0.5|0.5 0.5|7"]
    );
    assert_eq!(hidden(&book), "covered old covered old");
    assert_eq!(locator(&book, "7"), "sheet S, cell B1000003");
    assert!(book.gap.is_none());
}

#[test]
fn a_cell_that_is_repeated_without_end_is_refused() {
    let cell = format!(
        r#"<table-cell number-columns-repeated="999"><p>{}</p></table-cell>"#,
        "a".repeat(9999)
    );
    let sheet = format!(
        r#"<table><table-row number-rows-repeated="99999999999">{cell}</table-row></table>"#
    );
    assert!(refusal("", file("spreadsheet", &sheet)).contains("64 MiB"));
    assert!(refusal("", file("text", &"<p>".repeat(2000))).contains("1000 levels"));
}

#[test]
fn what_a_condition_or_a_format_hides_is_not_shown() {
    let fields = r#"<p>a <hidden-text string-value="b"/><hidden-text is-hidden="true">c</hidden-text></p>
        <section display="condition"><p>d</p></section>"#;
    let text = read("", file("text", &format!("<text>{fields}</text>")));
    assert_eq!([shown(&text), hidden(&text)], ["a b", "c d"]);
    assert!(text.gap.is_some());
    let sheet = r#"<table name="S"><table-row><table-cell value="77"><p/></table-cell></table-row></table>"#;
    assert_eq!(shown(&read("", file("spreadsheet", sheet))), "S");
    let slide = r#"<footer-decl>Footer</footer-decl><page><p>Title</p><shape display="none"><p>unseen</p></shape></page>"#;
    assert_eq!(shown(&read("", file("presentation", slide))), "Title|Footer");
}
