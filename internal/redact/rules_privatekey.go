package redact

import "strings"

// privateKeyRules mask the body of a private key and keep its BEGIN and END
// lines. Either may be missing, since text is pasted and cut anywhere.
func privateKeyRules() []rule {
	const (
		label     = `[ A-Z0-9]{0,30}PRIVATE KEY(?: BLOCK)?`
		lineBreak = `(?:\s|\\{1,2}[nr]){1,24}`
	)
	return []rule{
		{id: "private-key", keywords: []string{"begin"}, pattern: `--[ ]?BEGIN` + label + `[ ]?-{4,5}`, secret: keyBody},
		{
			id: "private-key-tail", keywords: []string{"-----end"}, secret: keyTail,
			pattern: `((?:[A-Za-z0-9+/]{40,}` + lineBreak + `)+[A-Za-z0-9+/=]{1,76})` + lineBreak + `-----END` + label,
		},
		{id: "putty-key", keywords: []string{"private-lines: "}, pattern: `Private-Lines: \d{1,3}`, secret: keyBody},
		// A whole PEM file in base64, as in a kubeconfig: "-----BEGIN" and, soon, "PRIVATE" at any alignment.
		{
			id: "encoded-private-key", keywords: []string{"ls0tls1crudjti"}, secret: groupOrMatch,
			pattern: `LS0tLS1CRUdJTi[A-Za-z0-9+/]{0,16}(?:UklWQVRF|SSVZBVE|UFJJVkFU|FJJVkFUR)[A-Za-z0-9+/=]{40,}`,
		},
	}
}

// keyBody follows lines of base64 across whatever short gaps part them:
// escaped newlines, indentation, diff markers, the quotes of joined strings.
func keyBody(m match) span {
	const (
		firstGap = 160 // room for Proc-Type, DEK-Info or Comment headers
		lineGap  = 40
		lastGap  = 100 // room for a short last line and a checksum
	)
	text, at := m.text, m.group(0).end
	var body span
	for limit := at + firstGap; at < min(limit, len(text)) && !strings.HasPrefix(text[at:], "----") && !strings.HasPrefix(text[at:], Mask); {
		if text[at] == '\\' {
			at += 2
			continue
		}
		line := text[at:][:leading(text[at:], isBase64)]
		if len(line) >= 60 || len(line) >= 16 && random(line) {
			if body.empty() {
				body.start = at
			}
			body.end = at + len(line)
			limit = body.end + lineGap
		}
		at += max(len(line), 1)
	}
	if body.empty() {
		return span{}
	}
	rest := text[body.end:min(body.end+lastGap, len(text))]
	if last, _, closed := strings.Cut(rest, "----"); closed {
		body.end += len(trimLineBreaks(last))
	} else if fields := strings.Fields(strings.ReplaceAll(rest, `\n`, " ")); len(fields) == 1 && only(fields[0], isBase64) {
		body.end += len(trimLineBreaks(rest)) // The text was cut in this line.
	}
	return body
}

func keyTail(m match) span {
	s := m.group(1)
	if s.start > 0 && m.text[s.start-1] == '\\' {
		s.start++ // The n of an escaped newline.
	}
	return s
}

func trimLineBreaks(s string) string {
	for {
		trimmed := strings.TrimRight(strings.TrimSuffix(strings.TrimSuffix(s, `\n`), `\r`), " \t\r\n\\")
		if trimmed == s {
			return s
		}
		s = trimmed
	}
}
