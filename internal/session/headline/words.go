package headline

import (
	"regexp"
	"strings"
	"unicode"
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

// chores is the further words for what is done in any piece of work, and so tell none from another.
var chores = set(`about add added address addressed after another been before better bit bug bugs build by chore ci clean
cleanup comment comments compilation conflict conflicts doc docs even failure failures feat feedback few fixed fixes
fixing fixup fmt following format formatting get getting give got had has have how i'd i'm i've image improve improvement
improvements initial into issues latest lint linter linting little local main master minor misc need new nit nits only or other our out
parent problem problems quick rebase refactor refactoring respond review reviews see seems should simplification simplifications simplify
small some something stuff take tell their thing things think thoughts through tweak tweaks two typo update updated
updates us use using very want was way were when which why will`)

func set(words string) map[string]bool {
	s := map[string]bool{}
	for _, word := range strings.Fields(words) {
		s[word] = true
	}
	return s
}

func words(text string) []string {
	text = strings.ReplaceAll(strings.ToLower(text), "’", "'")
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '\'' })
}

// Substantial reports whether a prompt or title says something, unlike "continue", "commit it" or "/clear".
func Substantial(text string) bool {
	text = strings.TrimSpace(text)
	if strings.HasPrefix(text, "/") && !strings.ContainsAny(text[1:], " /\n") {
		return false
	}
	for _, word := range words(text) {
		if !steering[word] {
			return true
		}
	}
	return false
}

var (
	// answersReview matches the ways of saying only that a reviewer's remarks were dealt with.
	answersReview = regexp.MustCompile(`(?i)\b(?:address\w*|respond\w*|appl(?:y|ied)|got)\b.{0,30}\b(?:feedback|comments?|review|suggestions?)\b|\b(?:review|pr) (?:feedback|comments?)\b`)
	// madeByGit matches the subjects that git and its tools write.
	madeByGit = regexp.MustCompile(`^(?:Merge (?:branch|pull|remote|tag|commit|origin|main|master)|(?:fixup|squash|amend)! |(?i:wip)\b)`)
	link      = regexp.MustCompile(`https?://\S+`)
)

// Names reports whether a line tells one piece of work from another. A typo, a number, "fix lint" and
// "address review feedback" do not.
func Names(line string) bool { return specifics(line) >= 1 }

// NamesWell is like Names, and asks for more than one telling word.
func NamesWell(line string) bool { return specifics(line) >= 2 }

// specifics counts the words of a line that are particular to its work.
func specifics(line string) (n int) {
	if answersReview.MatchString(line) || madeByGit.MatchString(line) || strings.HasPrefix(line, "/") && !strings.Contains(line, " ") {
		return 0
	}
	all := words(link.ReplaceAllString(line, ""))
	for _, word := range all {
		switch {
		case steering[word], chores[word], strings.IndexFunc(word, unicode.IsLetter) < 0:
		case strings.IndexFunc(word, unspaced) >= 0:
			n += len([]rune(word)) / 2
		case len(all) > 1 && len(word) > 1:
			n++
		}
	}
	return n
}

// unspaced reports whether a letter is of a script that puts no spaces between words.
func unspaced(r rune) bool {
	return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}
