package redact

import (
	"slices"
	"strings"
	"unicode"
)

// tableRules find secrets by the heading of their column, or the label of their row.
func tableRules() []rule {
	cell := secretName + `["*\x60]{0,2}`
	return []rule{
		// As one pattern, these two would have an outline that fits any word.
		{id: "tight-table", keywords: nameKeywords, pattern: cell + `[,;|\t\r\n]`, secrets: table},
		{id: "padded-table", keywords: nameKeywords, pattern: cell + ` [ |│]`, secrets: table},
		{
			id: "html-row", keywords: nameKeywords, secret: htmlRow,
			pattern: secretName + `:?</t[dh]>\s{0,40}<td>(?:<code>)?([^<>\s]{4,200})<`,
		},
		{id: "sql-insert", keywords: []string{"insert into "}, pattern: `(?i)insert into [\w."\x60\[\]]{1,80} ?\(`, secrets: inserted},
	}
}

func htmlRow(m match) span {
	name, _ := nameAt(m.text, m.group(1))
	return when(kindOf(name).fits(m.group(2).of(m.text), false), m.group(2))
}

// accountWords head the column that says whose password it is.
const accountWords = "user username login email account uid"

func table(m match) []span { return tableAround(m.text, m.group(1)) }

// tableAround finds the secrets in the table, if there is one, that has a name in one of its cells.
func tableAround(text string, name span) []span {
	head, ok := lineAround(text, name.start)
	separator := separatorOf(head.text)
	if !ok || separator == "" {
		return nil
	}
	headings := cells(head, separator)
	column := slices.IndexFunc(headings, func(v value) bool { return v.span().end >= name.end })
	if column < 0 {
		return nil
	}
	k := kindOfLabel(headings[column].text)
	if k == harmless {
		return nil
	}
	found := columnOf(text, head, separator, headings, column, k)
	// The name may be the label of its row instead. Tight separators are also those of lists and patterns.
	spaced := strings.TrimSpace(separator) == "" || strings.Contains(head.text, " "+separator+" ")
	for i, v := range headings[column+1:] {
		if (spaced || len(headings) == 2) && kindOf(v.text) == harmless && (i == 0 && k.fits(v.text, false) || typedPassword(v.text)) {
			found = append(found, v.span())
		}
	}
	return found
}

// columnOf masks the cells below a heading, for as long as the rows have the shape of the first.
func columnOf(text string, head line, separator string, headings []value, column int, k kind) (found []span) {
	// A line that ends in a comma is code, and one with a space after a comma may be prose.
	commas := among(separator[0], ",;")
	doubtful := separator == "  " || commas && strings.Contains(head.text, separator+" ")
	if slices.ContainsFunc(headings, func(v value) bool { return v.text != "" && !isLabel(v.text, separator) }) ||
		commas && headings[len(headings)-1].text == "" {
		return nil
	}
	// In a table of accounts even a plain word is a password. Elsewhere it more likely describes one.
	accounts := slices.ContainsFunc(headings, func(v value) bool { return mentions(v.text, accountWords) })
	if accounts && listed(headings[column].text, "pass pw") {
		k = password
	}
	for l := range linesAfter(text, head) {
		if l.text != "" && !has(l.text, isDigit) && !strings.ContainsFunc(l.text, unicode.IsLetter) {
			continue // A rule under the headings, or between rows.
		}
		row := cells(l, separator)
		// A row that looks like a heading starts a table of its own.
		if len(row) != len(headings) || kindOfLabel(row[column].text) != harmless {
			break
		}
		v := row[column]
		literal := accounts && !doubtful && !strings.Contains(v.text, " ") && (v.quoted || !code(v.text))
		found = append(found, when(k.fits(v.text, literal), v.span()))
	}
	return found
}

// separatorOf guesses what parts the cells of a line. Two spaces stand for any wider gap too.
func separatorOf(text string) string {
	text = strings.TrimSpace(text)
	for _, separator := range [...]string{"│", "|", "\t", "  ", ",", ";"} {
		if strings.Contains(text, separator) {
			return separator
		}
	}
	return ""
}

// cells splits a line. A separator inside double quotes is part of its cell.
func cells(l line, separator string) (row []value) {
	blank := strings.TrimSpace(separator) == ""
	for at := 0; at <= len(l.text); {
		if separator == "  " || blank && at == 0 {
			at += leading(l.text[at:], func(c byte) bool { return c == ' ' || c == '\t' })
		}
		rest, quoted := l.text[at:], 0
		if strings.HasPrefix(rest, `"`) {
			quoted = max(strings.Index(rest, `"`+separator), 0)
		}
		n := len(rest)
		if i := strings.Index(rest[quoted:], separator); i >= 0 {
			n = quoted + i
		}
		v := trimmed(l.text, span{at, at + n})
		if inside := strings.TrimSuffix(strings.TrimPrefix(v.text, "**"), "**"); len(inside) == len(v.text)-4 {
			v = value{inside, v.start + 2, true}
		}
		if v.start += l.start; v.text != "" || separator != "  " {
			row = append(row, v)
		}
		at += n + len(separator)
		if strings.HasPrefix(l.text, "||") && byteAt(l.text, at) == '|' {
			at++ // Jira doubles the bars between headings.
		}
	}
	return row
}

// isLabel reports whether a cell could be a heading. Where only space parts the
// cells, it must start with a capital, or any declaration would be one.
func isLabel(cell, separator string) bool {
	return len(cell) <= 40 && (separator != "  " || isUpper(cell[0])) &&
		only(cell, func(c byte) bool { return isToken(c) || among(c, " #()/") || aboveASCII(c) })
}

func kindOfLabel(cell string) kind {
	if k := kindAbroad(cell); k != harmless {
		return k
	}
	if !only(cell, func(c byte) bool { return isName(c) && !isDigit(c) || c == ' ' }) || strings.Count(cell, " ") > 3 {
		return harmless
	}
	return kindOf(cell)
}

// inserted reads INSERT INTO t (user, password) VALUES (...), (...).
func inserted(m match) (found []span) {
	columns, at := listItems(m.text, m.group(0).end)
	if !slices.ContainsFunc(columns, func(v value) bool { return kindOf(v.text) != harmless }) {
		return nil
	}
	for byteAt(m.text, at) == ')' {
		gap, _, ok := strings.Cut(m.text[at+1:min(at+80, len(m.text))], "(")
		if !ok || !listed(strings.TrimSpace(gap), "values ,") {
			break
		}
		var row []value
		row, at = listItems(m.text, at+len(gap)+2)
		for i, v := range row[:min(len(row), len(columns))] {
			found = append(found, when(v.quoted && kindOf(columns[i].text).fits(v.text, true), v.span()))
		}
	}
	return found
}
