package redact

import (
	"cmp"
	"strings"
)

// blockRules find a value that is not on the line of its name.
func blockRules() []rule {
	return []rule{
		{id: "block", keywords: nameKeywords, pattern: secretName + `["'*]{0,2} ?[:=]\*{0,2}[ \t]{0,8}(?:[|>][+\d-]{0,2}(?: #[^\n]{0,80})?|"""|'''|\\|<<[~-]?[A-Z]{1,12})?[ \t]{0,8}\r?\n`, secrets: block},
		{id: "heading", keywords: nameKeywords, pattern: secretName + `\*\*\r?\n`, secrets: block},
		{id: "value-and-name", keywords: []string{"value:"}, pattern: `- value: ["']?([^\s"']{4,200})["']?\s{1,40}name: ([\w.-]{1,80})`, secret: valueBeforeName},
		{id: "name-and-block", keywords: nameKeywords, pattern: secretName + `["']?\s{1,40}(value): [|>]`, secrets: namedBlock},
	}
}

func block(m match) []span {
	name, _ := nameAt(m.text, m.group(1))
	k, each := kindOf(name), kindOfEach(name)
	if k == harmless && each == harmless {
		return nil
	}
	head, ok := lineAround(m.text, m.group(1).end)
	switch indicator := m.text[m.group(1).end:m.group(0).end]; {
	case !ok:
		return nil
	case strings.ContainsAny(indicator, "|>"):
		return blockScalar(m.text, head, cmp.Or(k, each))
	case each != harmless:
		return members(m.text, head, each, func(key string) bool { return !mentions(key, accountWords+" name id region") })
	}
	named := members(m.text, head, k, func(key string) bool { return listed(key, "value default plain") })
	return append(named, nextLine(m.text, head, k))
}

func valueBeforeName(m match) span {
	return when(kindOf(m.group(2).of(m.text)).fits(m.group(1).of(m.text), false), m.group(1))
}

func namedBlock(m match) []span {
	name, _ := nameAt(m.text, m.group(1))
	if head, ok := lineAround(m.text, m.group(2).start); ok {
		return blockScalar(m.text, head, kindOf(name))
	}
	return nil
}

// blockScalar masks the lines of a YAML block. A secret that is wrapped is judged by its first line.
func blockScalar(text string, head line, k kind) (found []span) {
	for l := range linesUnder(text, head) {
		key, _ := l.entry()
		v := l.content()
		if key != "" || len(found) == 0 && !k.fits(v.text, true) {
			break
		}
		found = append(found, v.span())
	}
	return found
}

// members masks the items of a list, and the values of the keys that it picks.
func members(text string, head line, k kind, picks func(key string) bool) (found []span) {
	for l := range linesUnder(text, head) {
		if key, v := l.entry(); picks(key) {
			found = append(found, when(k.fits(v.text, false) || typedPassword(v.text), v.span()))
		}
	}
	return found
}

// nextLine masks a value that stands alone below its name, perhaps in a code fence.
func nextLine(text string, head line, k kind) span {
	const reach = 2 * maxLine
	for l := range linesAfter(text, head) {
		if l.start > head.start+reach {
			break
		}
		v := l.content()
		if v.text != "" && !strings.HasPrefix(strings.TrimSpace(l.text), "```") {
			key, _ := l.entry()
			assigns := !v.quoted && strings.Contains(strings.TrimRight(v.text, "="), "=")
			return when(key == "" && !assigns && k.fits(v.text, false), v.span())
		}
	}
	return span{}
}
