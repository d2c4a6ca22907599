package headline

import (
	"cmp"
	"path"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/session/refs"
)

var (
	// courtesy matches what people say to an agent before the request.
	courtesy = regexp.MustCompile(`(?i)^(?:(?:(?:ok(?:ay)?|so|now|hey|hi|please|pls|also|just|then|next|q|task)\b[,:]? +)|` +
		`(?:(?:can|could|would) (?:you|we)|let'?s|i'd like (?:you )?to|i (?:want|need) (?:you )?to|we (?:need|have|are going) to|need to|help me) +|/[\w:-]+ +(?:- )?|\w\) )+`)
	asksToAct = regexp.MustCompile(`(?i)\b(?:can|could|would) (?:you|we)\b`)
	thanks    = regexp.MustCompile(`(?i)(?:,? +(?:please|for me|thanks))*[.?!]*$`)
	// homePath matches a path in someone's home folder, which says who they are and little of the work.
	homePath  = regexp.MustCompile("(?:~|/(?:home|Users|root|tmp|private)|[A-Za-z]:\\\\Users)[/\\\\][^\\s`'\"]+")
	clauseEnd = regexp.MustCompile(`[,;:.?!] | [-–—(]|->| (?:and then|so that|because|but) `)
)

// Spoken puts a prompt's headline as its author would report it: without "can you", links and paths, and
// ending where a clause does.
func Spoken(line string) string {
	line = link.ReplaceAllStringFunc(line, func(url string) string {
		if found := refs.Links(url); len(found) > 0 {
			return refs.Name(found[0], found[0].GetRepository())
		}
		return strings.ReplaceAll(path.Base(strings.TrimRight(url, "/.,…")), "-", " ")
	})
	line = WithoutPaths(line)
	lead := courtesy.FindString(line)
	if line = line[len(lead):]; asksToAct.MatchString(lead) || !strings.HasSuffix(line, "?") {
		line = thanks.ReplaceAllString(line, "")
	}
	if strings.HasSuffix(line, "…") || utf8.RuneCountInString(line) > longest*3/4 {
		for _, end := range clauseEnd.FindAllStringIndex(line, -1) {
			if clause := line[:end[0]]; end[0] >= shortestSentence && NamesWell(clause) {
				return capitalised(clause)
			}
		}
	}
	return capitalised(line)
}

// WithoutPaths leaves only the last name of each path in a home or temporary folder.
func WithoutPaths(line string) string {
	return homePath.ReplaceAllStringFunc(line, func(name string) string { return path.Base(strings.ReplaceAll(name, `\`, "/")) })
}

// capitalised starts a line with a capital, unless its first word is a name from code.
func capitalised(line string) string {
	word, _, _ := strings.Cut(line, " ")
	first, size := utf8.DecodeRuneInString(word)
	if word == "" || strings.ContainsFunc(word[size:], func(r rune) bool { return !unicode.IsLower(r) && r != '\'' }) {
		return line
	}
	return string(unicode.ToUpper(first)) + line[size:]
}

var (
	ticket = regexp.MustCompile(`(?i)^([a-z]{2,10}-\d{2,6})(?:[-_]|$)`)
	// generated matches the part of a branch's name that a tool made up, or that is a date or a number.
	generated = regexp.MustCompile(`^\d+$|^[0-9a-f]{6,}$|\d.*[A-Z]|[A-Z].*\d`)
)

// OfBranch puts a branch's name into words: "Fix refund rounding" for dev/fix-refund-rounding. It returns "" for
// a name that says too little.
func OfBranch(branch string) string {
	folder, name := path.Split(branch)
	var key string
	if m := ticket.FindStringSubmatch(name); m != nil && !steering[words(m[1])[0]] && !chores[words(m[1])[0]] {
		key, name = strings.ToUpper(m[1])+": ", name[len(m[0]):]
	}
	var said []string
	if folder == "fix/" || folder == "bugfix/" || folder == "hotfix/" {
		said = append(said, "fix")
	}
	for _, word := range strings.FieldsFunc(name, func(r rune) bool { return r == '-' || r == '_' || r == '+' }) {
		if !generated.MatchString(word) || !strings.ContainsAny(word, "0123456789") {
			said = append(said, word)
		}
	}
	if line := strings.Join(said, " "); Names(line) && !strings.HasPrefix(name, "worktree") {
		return key + capitalised(line)
	}
	return ""
}

// OfCommits returns the subject of the commit that best names some work, or "" if none does. That is the
// largest of those with a telling subject, and the first one counts double, since later ones tend to mend it.
func OfCommits(commits []*chroniclev1.Ref) string {
	return cmp.Or(bestSubject(commits, NamesWell), bestSubject(commits, Names))
}

func bestSubject(commits []*chroniclev1.Ref, telling func(string) bool) string {
	var best string
	var most int32
	for _, commit := range commits {
		if commit.GetKind() != refs.Commit || !commit.GetMade() || !telling(commit.GetTitle()) {
			continue
		}
		if best == "" {
			best, most = commit.GetTitle(), 2*commit.GetLineCount()
		} else if commit.GetLineCount() > most {
			best, most = commit.GetTitle(), commit.GetLineCount()
		}
	}
	return shorten(best)
}
