// Package headline finds the line of a prompt that names the work.
package headline

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/chronicle/chronicle/internal/limits"
)

const (
	// longest is the most characters in a headline.
	longest = 100
	// shortestSentence is the fewest characters of a first sentence that can stand alone.
	shortestSentence = 25
)

// steering is the words with which people move work along without naming it.
var steering = set(`a again ahead all also an and any are as at back be branch broken but can carry change changes
check cheers code commit commits continue cool could create did do does done draft else error errors everything
failed failing fails file files fine finish first fix for from git go going good great hello help here hey hi i if
implement in is issue it its it's just keep last left let let's lets lgtm like look looks make me merge message more
my next nice no nope not now of off ok okay on one open origin perfect pick plan please pls pr proceed pull push
redo remaining request rest resume retry revert right run same save ship so sounds stage start step still stop sure
test tests thank thanks that that's the them then there these this those to too try undo up wait we what where
wip with work working works would wrap wrong y yeah yep yes you your
继续 繼續 好 好的 是 是的 提交 谢谢 続けて 続き はい お願いします 계속 네 weiter ja danke continuer oui merci continúa continua sí si gracias sim продолжай да спасибо`)

func set(words string) map[string]bool {
	s := map[string]bool{}
	for _, word := range strings.Fields(words) {
		s[word] = true
	}
	return s
}

// Substantial reports whether a prompt or title names something, unlike "continue", "commit it" or "/clear".
func Substantial(text string) bool {
	text = strings.TrimSpace(text)
	if strings.HasPrefix(text, "/") && !strings.ContainsAny(text[1:], " /\n") {
		return false
	}
	isGap := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '\'' && r != '’' }
	for word := range strings.FieldsFuncSeq(text, isGap) {
		if !steering[strings.ReplaceAll(strings.ToLower(word), "’", "'")] {
			return true
		}
	}
	return false
}

// Of returns the first line of a prompt that says something, as a short line of its own.
func Of(prompt string) string {
	var first string
	fenced := false
	for line := range strings.Lines(prompt) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "```") {
			fenced = !fenced
			continue
		}
		if rest := strings.TrimLeft(line, "#>*-"); strings.HasPrefix(rest, " ") {
			line = rest
		}
		line = strings.Join(strings.Fields(line), " ")
		if !fenced && Substantial(line) {
			return shorten(line)
		}
		if first == "" {
			first = line
		}
	}
	return shorten(first)
}

func shorten(line string) string {
	if utf8.RuneCountInString(line) <= longest {
		return strings.TrimRight(line, ":")
	}
	line = limits.Cut(line, longest-1)
	for i, r := range line {
		ends := strings.ContainsRune("。？！", r) || strings.ContainsRune(".?!", r) && strings.HasPrefix(line[i+1:], " ")
		if ends && i >= shortestSentence {
			return strings.TrimSuffix(line[:i+utf8.RuneLen(r)], ".")
		}
	}
	if space := strings.LastIndex(line, " "); space > len(line)/2 {
		line = strings.TrimRight(line[:space], ",;:")
	}
	return line + "…"
}
