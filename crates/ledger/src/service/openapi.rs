//! The server's description, from the table of calls.

use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};

use super::{ANSWER_HEADER, LINES_HEADER};
use crate::calls::{Method, ROUTES, Route};

const REPLY: &str = "#/components/schemas/Reply";
const STATUSES: [(&str, &str); 12] = [
    ("200", "It was done, or it holds. Exit 0."),
    ("400", "The request is wrong. Exit 2."),
    ("401", "The token is missing, unknown, expired or revoked."),
    ("403", "The actor may not do this. Exit 1. A page of another site gets it too."),
    ("404", "It does not exist, or is behind a wall. Exit 1."),
    ("408", "The body did not come in time."),
    ("409", "Any other denial, an abstention, or a check that fails. Exit 1."),
    ("413", "The body is too large."),
    ("424", "The server lacks the model for a semantic search. Exit 2."),
    ("429", "Too many requests. Ask again in a second."),
    ("500", "The ledger could not be used."),
    ("503", "The database does not answer."),
];

pub(super) fn describe(reply_schema: &str) -> serde_json::Result<Value> {
    let mut reply: Map<String, Value> =
        serde_json::from_str(&reply_schema.replace("\"#/$defs/", "\"#/components/schemas/"))?;
    let mut schemas = reply.remove("$defs").unwrap_or_default();
    schemas["Reply"] = reply.into();
    let paths = ROUTES.iter().map(|route| (format!("/v1/{}", route.path), path(route)));
    let mut paths = Value::from_iter(paths);
    let mut export = operation("export", "Gives the whole ledger as JSON Lines".into());
    export["responses"]["200"] = json!({
        "description": "The export.",
        "headers": {ANSWER_HEADER: {"description": "The reply, in JSON.", "schema": {"type": "string"}}},
        "content": {"application/jsonl": {}},
    });
    paths["/v1/export"] = json!({"post": export});
    let responses = STATUSES.map(|(status, description)| {
        (status, json!({"description": description, "content": {"application/json": {"schema": {"$ref": REPLY}}}}))
    });
    Ok(json!({
        "openapi": "3.1.0",
        "info": {
            "title": "onrecord ledger",
            "version": "1",
            "description": format!(
                "Each route is a command of `onrecord ledger`, and its reply is what that prints with `--format json`. \
                 With the header `{LINES_HEADER}: true` the reply also has `lines`, which it prints for people."
            ),
        },
        "security": [{"token": []}],
        "paths": paths,
        "components": {
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
            "responses": Value::from_iter(responses),
            "schemas": schemas,
        },
    }))
}

fn operation(path: &str, summary: Value) -> Value {
    let responses =
        STATUSES.map(|(it, _)| (it, json!({"$ref": format!("#/components/responses/{it}")})));
    json!({"operationId": path.replace('/', "-"), "summary": summary, "responses": Value::from_iter(responses)})
}

fn path(route: &Route) -> Value {
    let settings = SchemaSettings::draft2020_12().with(|it| it.inline_subschemas = true);
    let schema = (route.schema)(&mut settings.into_generator()).to_value();
    let mut operation = operation(route.path, schema["description"].clone());
    if route.method != Method::Get {
        operation["requestBody"] =
            json!({"required": true, "content": {"application/json": {"schema": schema}}});
        return json!({"post": operation});
    }
    let parameter = |(name, own): (&String, &Value)| {
        let required = schema["required"].as_array().is_some_and(|it| it.contains(&json!(name)));
        // A query has no null: the parameter is left out.
        let mut own = own.clone();
        own["type"] = own["type"].get(0).unwrap_or(&own["type"]).clone();
        json!({"name": name, "in": "query", "required": required, "schema": own})
    };
    operation["parameters"] =
        schema["properties"].as_object().into_iter().flatten().map(parameter).collect();
    json!({"get": operation})
}
