package passage

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
)

// A wordSet has a bit for each of the question's words.
type wordSet uint64

// A vocabulary finds the question's words in a text, in any of their forms.
type vocabulary struct {
	stems map[string]wordSet
	// seen spares stemming a word twice.
	seen map[string]wordSet
}

func newVocabulary(keywords string) *vocabulary {
	const most = 64
	v := &vocabulary{stems: map[string]wordSet{}, seen: map[string]wordSet{}}
	for word := range strings.FieldsFuncSeq(strings.ToLower(keywords), isBreak) {
		if s := stem(word); v.stems[s] == 0 && len(v.stems) < most {
			v.stems[s] = 1 << len(v.stems)
		}
	}
	return v
}

func (v *vocabulary) size() int { return len(v.stems) }

func (v *vocabulary) in(text string) (set wordSet) {
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), isBreak) {
		bit, known := v.seen[word]
		if !known {
			bit = v.stems[stem(word)]
			v.seen[word] = bit
		}
		set |= bit
	}
	return set
}

func isBreak(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

func stem(word string) string {
	env := snowballstem.NewEnv(word)
	english.Stem(env)
	return env.Current()
}

type sentence struct {
	text  string
	words wordSet
	// begins is true for the first of a paragraph.
	begins bool
}

var (
	lineMarks   = regexp.MustCompile(`^(?:#{1,6} |[-*•>] |\d{1,2}[.)] )+`)
	inlineMarks = strings.NewReplacer("**", "", "`", "")
	link        = regexp.MustCompile(`\[([^\]]+)\]\(https?://[^)\s]+\)`)
	sentenceEnd = regexp.MustCompile(`[\pL\pN)"'][.!?] +\p{Lu}`)
)

// sentencesOf returns the prose of a message in Markdown, without its marks, its blocks of code and its tables.
func sentencesOf(text string, words *vocabulary) (sentences []sentence) {
	fenced, begins := false, true
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		isFence := strings.HasPrefix(line, "```")
		if fenced = fenced != isFence; fenced || isFence || strings.HasPrefix(line, "|") || !strings.ContainsFunc(line, unicode.IsLetter) {
			begins = true
			continue
		}
		isHeading := strings.HasPrefix(line, "#")
		line = inlineMarks.Replace(lineMarks.ReplaceAllString(line, ""))
		if strings.Contains(line, "](") {
			line = link.ReplaceAllString(line, "$1")
		}
		if isHeading {
			line, begins = strings.TrimRight(line, ":")+":", true
		} else if !strings.HasSuffix(line, ".") && !strings.ContainsAny(line[max(len(line)-1, 0):], "?!:,;") {
			line += "."
		}
		for line != "" {
			end := len(line)
			if at := sentenceEnd.FindStringIndex(line); at != nil {
				end = at[0] + strings.IndexByte(line[at[0]:], ' ')
			}
			sentences = append(sentences, sentence{text: line[:end], words: words.in(line[:end]), begins: begins})
			line, begins = strings.TrimSpace(line[end:]), false
		}
	}
	return sentences
}
