//! `symbol` and `uses`

use crate::support::{Folder, Run, saved_forms};

const CART: &str = r#"# legacy_total is gone.
import os
from tax import levy

class Cart:
    def add(self, item, count=1):
        self.note = "audit(item)"
        return price(item)

def price(item, currency="EUR"):
    return levy(os.path.join(item))

def checkout(cart):
    total = price("x")
"#;

fn shop() -> Folder {
    let folder = Folder::project();
    folder.write("py/cart.py", CART).write("py/notes.md", "def legacy_total(): audit()");
    folder
}

fn ask(folder: &Folder, check: &str) -> Run {
    folder.onrecord(&format!("verify {check}"))
}

#[test]
fn a_symbol_is_a_definition_as_it_is_described() {
    let folder = shop();
    for (check, code, detail) in [
        (
            "Cart.add --param count=1 --param item",
            0,
            "py/cart.py:6 has the method Cart.add(self, item, count=1)",
        ),
        ("cart.Cart::add --kind function", 0, "the method"),
        ("price --param currency=EUR", 0, "the function"),
        ("Cart.add --param count=2", 1, "not as described; py/cart.py:6 has the method"),
        ("Cart.add --param currency", 1, "not as described"),
        ("price --kind class", 1, "has the function price"),
        ("Till.add", 1, "not defined; py/cart.py:6 has the method Cart.add"),
        ("legacy_total", 1, "not defined; 1 file searched"),
        ("levy", 1, "not defined"),
        ("total", 1, "py/cart.py:14 has a local variable"),
        ("'def price'", 2, "is not a name"),
        ("price --param =1", 2, "--param takes"),
    ] {
        ask(&folder, &format!("symbol py {check}")).exits(code).says(detail);
    }
}

#[test]
fn a_use_is_in_code_and_outside_the_definition() {
    let folder = shop();
    for (check, code, detail) in [
        ("price", 0, "2 uses, the first at py/cart.py:8, in Cart.add"),
        ("os.path.join", 0, "1 use"),
        ("audit", 1, "no use"),
        ("checkout", 1, "no use"),
        ("checkout --only-in Cart", 1, "no use"),
        ("price --only-in Cart --only-in checkout", 0, "none elsewhere"),
        ("price --only-in checkout", 1, "1 is elsewhere, the first at py/cart.py:8, in Cart.add"),
        ("price --only-in cart.py", 0, "none elsewhere"),
        ("price --only-in 'py/c*.py'", 0, "none elsewhere"),
        ("price --only-in art.py", 1, "elsewhere"),
        ("levy --only-in price", 0, "none elsewhere"),
        ("shlex.join", 2, "may or may not be shlex.join"),
    ] {
        ask(&folder, &format!("uses py {check}")).exits(code).says(detail);
    }
    folder.write("py/other.py", "from tax import levy as charge\ncharge(1)\n");
    ask(&folder, "uses py levy --only-in price").exits(1).says("py/other.py:1, an import");
}

#[test]
fn a_miss_is_an_error_where_the_name_may_be_hidden() {
    for (file, text, cause) in [
        ("broken.py", "def f(:\n  hidden = (\n", "syntax error"),
        ("App.kt", "fun hidden() {}", "its language is not parsed"),
    ] {
        let folder = shop();
        folder.write(&format!("py/{file}"), text);
        for check in ["symbol", "uses"] {
            ask(&folder, &format!("{check} py hidden")).exits(2).says(cause);
            ask(&folder, &format!("{check} py hidden --exclude {file}")).exits(1);
            ask(&folder, &format!("{check} py hidden --tracked")).exits(2).says("no file there");
            ask(&folder, &format!("{check} py unheard_of")).exits(1);
            ask(&folder, &format!("{check} py price")).exits(0);
        }
    }
    let folder = shop();
    ask(&folder, "symbol py/notes.md legacy_total").exits(2).says("tree-contains");
    ask(&folder, "uses gone price").exits(2);
    folder.write("py/App.kt", "val cost = price(1)");
    ask(&folder, "uses py price --only-in cart.py").exits(2).says("App.kt");
}

#[test]
fn a_file_gives_the_same_answer_however_it_was_saved() {
    let folder = shop();
    let checks = ["symbol py price --param currency=EUR", "uses py price", "uses py legacy_total"];
    let clean = checks.map(|check| ask(&folder, check));
    for form in saved_forms(CART) {
        folder.write("py/cart.py", form);
        assert_eq!(checks.map(|check| ask(&folder, check)), clean);
    }
}

#[test]
fn a_record_holds_through_a_tidying_and_not_through_a_change() {
    let folder = shop();
    for claim in [
        "--id count '`Cart.add` takes `count`, by default 1' symbol py Cart.add --param count=1",
        "--id callers 'Only `Cart.add` and `checkout` call `price`' uses py price --only-in Cart.add --only-in checkout",
        "--id gone --absent 'There is no `legacy_total`' symbol py legacy_total",
        "--id dead --absent 'Nothing calls `checkout`' uses py checkout",
    ] {
        assert_eq!(folder.onrecord(&format!("add {claim}")).exits(0).rules().len(), 0);
    }
    let tidied = CART.replace("count=1)", "\n note: str = '',\n count: int = 1,\n )");
    folder.remove("py/cart.py").write("py/shop/basket.py", format!("\n\n{tidied}# checkout()\n"));
    folder.onrecord("check --strict").finds(0, "");

    for (change, id) in [
        (tidied.replace("int = 1", "int = 10"), "count"),
        (format!("{tidied}\nTOTAL = price('y')"), "callers"),
        (format!("{tidied}\nlegacy_total = 0"), "gone"),
        (format!("{tidied}\nmain = checkout"), "dead"),
    ] {
        folder.write("py/shop/basket.py", change);
        folder.onrecord("check").exits(1).says(&format!("{id}.json")).says("1 failing");
    }
}

#[test]
fn an_absence_needs_a_question_that_could_have_matched() {
    let absent = |check: &str| shop().onrecord(&format!("add --absent 'It is not there' {check}"));
    absent("symbol py Cart.remove --param force").exits(2).says("is not defined there");
    absent("uses py price --only-in checkout").exits(2);
    for (check, reading) in [
        ("symbol py price --kind class", "without --kind"),
        ("symbol py Cart.add --param count=2", "defaults"),
        ("uses py EUR", "in a string"),
    ] {
        absent(check).finds(0, "doubtful-absence").says(reading);
    }
    absent("symbol py Cart --param owner").exits(2).says("no constructor");
    absent("symbol py Cart.add --param force").exits(0);
}

#[test]
fn an_older_revision_shows_when_a_name_was_added() {
    let folder = shop();
    folder.commit().git("tag v1");
    folder.write("py/cart.py", format!("{CART}def refund(): pass\n")).commit();
    ask(&folder, "symbol py refund --at v1").exits(1);
    ask(&folder, "symbol py refund --at HEAD").exits(0);
    folder.git("tag v2.1.0");
    folder.onrecord("add --id new 'Refunds came in 2.1' --at v2.1.0 symbol py refund").finds(0, "");
    folder.onrecord("support new --absent --at v1 symbol py refund").finds(0, "");
    folder
        .onrecord("add 'Refunds came in 2.2' --at v2.1.0 symbol py refund")
        .finds(0, "unsupported-number");
}

#[test]
fn a_file_that_is_not_added_yet_casts_doubt_and_a_virtualenv_does_not() {
    let folder = shop();
    folder.commit().write("py/env/lib.py", "def refund(): refund_all(refund)");
    for (id, check) in [("a", "uses"), ("b", "symbol"), ("c", "tree-contains")] {
        folder
            .onrecord(&format!("add --id {id} --absent 'No refund' {check} py refund --tracked"))
            .finds(0, "");
    }
    let run = folder.write("py/new.py", "def refund(): pass\nrefund()").onrecord("check");
    assert_eq!(run.finds(0, "doubtful-absence").out.matches("py/new.py").count(), 3);
}

#[test]
fn a_claim_that_says_other_than_its_check_gets_a_warning() {
    for (claim, check, rules) in [
        ("`price` is unused", "uses py price", "mismatched-check"),
        ("Only `checkout` calls `price`", "uses py price", "mismatched-check"),
        ("`price` doesn’t exist", "symbol py price", "mismatched-check"),
        ("`Cart.remove` exists", "symbol py Cart.add", "mismatched-check"),
        ("`price` is not called outside the cart", "uses py price --only-in cart.py", ""),
        ("`price` is called only when an item is added", "uses py price", ""),
        ("A `Cart` can take items", "symbol py Cart.add", ""),
        ("The shop needs requests 2", "dependency pyproject.toml requests ==2.32.3", ""),
    ] {
        shop().onrecord(&format!("add '{claim}' {check}")).finds(0, rules);
    }
}

#[test]
fn a_type_after_const_or_static_in_a_macro_is_a_use() {
    for body in ["assert!(!(p as *const Cart).is_null())", "lazy!(A: &'static Cart)"] {
        let source = format!("struct Cart;\nfn f(p: usize) {{ {body}; }}\n");
        Folder::new().write("a.rs", source).verify("FOUND", &["uses", "a.rs", "Cart"]);
    }
}

#[test]
fn only_in_does_not_pass_over_a_name_beside_a_syntax_error() {
    let folder = Folder::new();
    folder
        .write("a.py", "def pay():\n    price()\n")
        .write("b.py", "def other():\n    price = 1\n    x = = 2\n");
    folder.verify("ERROR", &["uses", ".", "price", "--only-in", "pay"]);
}

#[test]
fn a_denial_in_a_condition_is_not_about_the_symbol() {
    let folder = Folder::project();
    folder.write("a.py", "def remove(): pass\n");
    let warns = |claim: &str| {
        folder
            .onrecord(&format!("add '{claim}' symbol a.py remove"))
            .exits(0)
            .out
            .contains("mismatched-check")
    };
    assert!(!warns("remove raises if the item does not exist") && warns("remove does not exist"));
}
