package section

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"encoding/json/jsontext"
	"encoding/json/v2"
)

// SchemaPath returns where a workspace folder keeps the JSON Schema of a kind of file.
func SchemaPath(name string) string { return ".purlin/" + name + ".schema.json" }

// plainText is text that every YAML reader takes as text without quotes, but for reservedWords.
var (
	plainText     = regexp.MustCompile(`^\pL[\pL\pN _.,()'=<>!&|+*/?-]*$`)
	reservedWords = []string{"true", "false", "null", "yes", "no", "on", "off", "y", "n"}
)

// Encode writes a value as YAML that Decode reads back. The file will lie depth folders deep, and
// starts with the line by which editors find its schema. Empty lists at its top levels are left out.
func Encode(schema string, depth int, v any) (string, error) {
	data, err := json.Marshal(v, json.Deterministic(true))
	if err != nil {
		return "", err
	}
	lines, err := yamlLines(data, true)
	return "# yaml-language-server: $schema=" + strings.Repeat("../", depth) + SchemaPath(schema) + "\n" + strings.Join(lines, "\n") + "\n", err
}

// yamlLines writes JSON in block style. A library would take its numbers through floats.
func yamlLines(data jsontext.Value, top bool) (lines []string, _ error) {
	if !isBlock(data) {
		return []string{yamlScalar(data)}, nil
	}
	decoder := jsontext.NewDecoder(bytes.NewReader(data))
	if _, err := decoder.ReadToken(); err != nil {
		return nil, err
	}
	for decoder.PeekKind() != '}' && decoder.PeekKind() != ']' {
		lead := "-"
		if data.Kind() == '{' {
			name, err := decoder.ReadValue()
			if err != nil {
				return nil, err
			}
			lead = yamlScalar(name) + ":"
		}
		item, err := decoder.ReadValue()
		if err != nil {
			return nil, err
		}
		if top && string(item) == "[]" {
			continue
		}
		inner, err := yamlLines(item, top && lead == "-")
		if err != nil {
			return nil, err
		}
		if lead == "-" || !isBlock(item) {
			lead, inner = lead+" "+inner[0], inner[1:]
		}
		lines = append(lines, lead)
		for _, line := range inner {
			lines = append(lines, "  "+line)
		}
	}
	return lines, nil
}

func isBlock(data jsontext.Value) bool {
	return (data.Kind() == '{' || data.Kind() == '[') && len(data) > 2
}

func yamlScalar(data jsontext.Value) string {
	var text string
	if json.Unmarshal(data, &text) != nil || data.Kind() != '"' {
		return string(data)
	}
	if plainText.MatchString(text) && !strings.HasSuffix(text, " ") && !slices.Contains(reservedWords, strings.ToLower(text)) {
		return text
	}
	return strconv.Quote(text) // Go's escapes are all YAML's too.
}
