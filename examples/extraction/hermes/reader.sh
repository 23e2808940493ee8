#!/bin/sh
# A reader for `onrecord extraction run`: Hermes with no tools is given the document's visible text.
set -eu
here=$(dirname "$0")

# HOME is the job's own folder, so Hermes finds no key, plugin or memory of yours, and keeps nothing.
export HERMES_HOME="$HOME/hermes"
mkdir "$HERMES_HOME"
cp "$here/config.yaml" "$HERMES_HOME/"

text=$(onrecord guard sanitize "$ONRECORD_DOCUMENT")
prompt=$(cat "$here/../instructions.md" "$here/../../../schema/sibyla.extraction.v3.1.schema.json")
# Without --quiet, Hermes would read the files that the text names with `@file:`.
exec hermes chat --quiet --query "$prompt

$text" </dev/null
