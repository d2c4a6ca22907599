package redact

import (
	"encoding/base64"
	"iter"
	"strings"
)

// kubernetesRules mask every value of a Secret, whatever its key is called.
func kubernetesRules() []rule {
	return []rule{
		{id: "secret-yaml", keywords: []string{"data:"}, pattern: `[dD]ata: {0,8}\r?\n`, secrets: yamlSecret},
		{id: "secret-json", keywords: []string{`data"`, `data\"`, "data:"}, pattern: `(?:\bd|stringD)ata(?:\\?")?: ?\{`, secrets: jsonSecret},
		{id: "secret-generator", keywords: []string{"literals:"}, pattern: `literals:\r?\n`, secrets: generatedSecret},
		{id: "secret-fragment", keywords: []string{"kind: secret"}, pattern: `kind: Secret\b`, secrets: encodedAbove},
		{id: "secret-output", keywords: []string{"get secret"}, pattern: `get secrets? [^\n]{1,200}\n`, secrets: printedSecret},
	}
}

// nearby is how far from a Secret's data its kind is looked for, where indentation cannot show it.
const nearby = 1024

func yamlSecret(m match) (found []span) {
	head, ok := lineAround(m.text, m.group(0).start)
	field, _ := head.entry()
	if !ok || field != "data" && field != "stringData" {
		return nil
	}
	object := kindBeside(linesBefore(m.text, head), head)
	if object == "" {
		object = kindBeside(linesAfter(m.text, head), head)
	}
	for l := range linesUnder(m.text, head) {
		if object != "Secret" && object != "" {
			break
		}
		// A fragment has no kind, and then only encoded text gives it away.
		if _, v := l.entry(); object != "" && secretData(v.text) || encodedText(v.text) {
			found = append(found, v.span())
		}
	}
	return found
}

// kindBeside returns the kind of the object that has the field, if one of the lines gives it.
func kindBeside(lines iter.Seq[line], field line) string {
	name, _ := field.entry()
	startsItem := func(l line) bool { return strings.HasSuffix(l.text[:l.indent()], "- ") }
	for l := range lines {
		if indent := l.indent(); indent > field.indent() || indent == len(l.text) {
			continue
		}
		key, v := l.entry()
		switch {
		case l.indent() < field.indent() || key == name || v.text == "---",
			startsItem(l) && l.start > field.start, startsItem(field) && l.start < field.start:
			return ""
		case key == "kind":
			return v.text
		case startsItem(l):
			return ""
		}
	}
	return ""
}

func jsonSecret(m match) (found []span) {
	values, end := objectValues(m.text, m.group(0).end)
	around := m.text[max(m.group(0).start-nearby, 0):min(end+nearby, len(m.text))]
	if !strings.Contains(around, "ecret") {
		return nil
	}
	compact := strings.NewReplacer(" ", "", `"`, "", `\`, "", "\r", "", "\n", ",", "}", ",").Replace(around + "\n")
	isSecret := strings.Contains(compact, "kind:Secret,") && !strings.Contains(compact, "kind:ConfigMap") || strings.Contains(around, "patch secret ")
	for _, v := range values {
		found = append(found, when(isSecret && secretData(v.text) || encodedText(v.text), v.span()))
	}
	return found
}

// objectValues reads the values of a flat object from text[at], and returns where it stopped.
func objectValues(text string, at int) (values []value, end int) {
	start := -1 // of the value being read
	for ; at < len(text) && text[at] != '{'; at++ {
		switch c, n := text[at], stringLength(text[at:]); {
		case n < 0:
			return values, at
		case n > 0:
			at += n - 1
		case c == ':' && start < 0:
			start = at + 1
		case c == ',' || c == '}':
			if start >= 0 {
				values, start = append(values, trimmed(text, span{start, at})), -1
			}
			if c == '}' {
				return values, at
			}
		}
	}
	return values, at
}

// encodedAbove masks the end of a Secret's data where a diff or a cut shows it without its heading.
func encodedAbove(m match) (found []span) {
	head, ok := lineAround(m.text, m.group(0).start)
	for l := range linesBefore(m.text, head) {
		key, v := l.entry()
		if !ok || key == "" || l.indent() <= head.indent() {
			break
		}
		found = append(found, v.where(encodedText))
	}
	return found
}

// generatedSecret masks the literals of Kustomize's secretGenerator.
func generatedSecret(m match) (found []span) {
	before := m.text[max(m.group(0).start-nearby, 0):m.group(0).start]
	head, ok := lineAround(m.text, m.group(0).start)
	if !ok || strings.LastIndex(before, "secretGenerator:") <= strings.LastIndex(before, "configMapGenerator:") {
		return nil
	}
	for l := range linesUnder(m.text, head) {
		found = append(found, afterSeparator("=", secretData)(l.content()))
	}
	return found
}

// printedSecret masks what kubectl printed of a Secret's data: an object, or one value.
func printedSecret(m match) (found []span) {
	at := m.group(0).end
	values := []value{valueAt(m.text, at)}
	if byteAt(m.text, at) == '{' {
		values, _ = objectValues(m.text, at+1)
	}
	for _, v := range values {
		found = append(found, v.where(encodedText))
	}
	return found
}

// secretData turns down the templates and placeholders of a manifest, and the line that opens a block.
func secretData(v string) bool {
	return len(v) >= 4 && !placeholder(v) && !strings.HasPrefix(v, "#") && !strings.HasPrefix(v, "-----")
}

// encodedText reports whether v is printable text in base64, which a word or a name hardly ever is.
func encodedText(v string) bool {
	if len(v) < 8 || !only(v, isBase64) {
		return false
	}
	decoded, err := base64.StdEncoding.DecodeString(v)
	return err == nil && only(string(decoded), func(c byte) bool { return ' ' <= c && c <= '~' || c == '\n' })
}
