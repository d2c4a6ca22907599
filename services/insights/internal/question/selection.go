package question

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// A Ranking groups the turns, orders the groups by a measure, and keeps the top ones.
type Ranking struct {
	Group Group
	By    Measure
	// Least is true if the smallest come first.
	Least bool
	Limit int
}

// A Group is a kind of thing that turns belong to.
type Group string

// The groups.
const (
	Session     Group = "session"
	File        Group = "file"
	PullRequest Group = "pull request"
	Commit      Group = "commit"
	Branch      Group = "branch"
	Repository  Group = "repository"
	Day         Group = "day"
	Model       Group = "model"
)

// A Measure is what groups are compared by.
type Measure string

// The measures.
const (
	ByCost     Measure = "cost"
	ByStart    Measure = "start"
	ByDuration Measure = "working time"
	ByEdits    Measure = "edits"
	ByTurns    Measure = "turns"
)

const (
	groupWords = `(sessions?|conversations?|chats?|files?|prs?|pull requests?|commits?|branch(?:es)?|repos?|repositor(?:y|ies)|projects?|days?|models?)`
	editing    = `(?:edit(?:ed)?|changed?|modif(?:y|ied)|touch(?:ed)?)`
	// usualLimit is how many are listed for a plural with no number.
	usualLimit = 5
)

var groups = map[string]Group{
	"ses": Session, "con": Session, "cha": Session, "fil": File, "pr": PullRequest, "prs": PullRequest, "pul": PullRequest,
	"com": Commit, "bra": Branch, "rep": Repository, "pro": Repository, "day": Day, "mod": Model,
}

// A superlative has the words for one end of a measure. An adjective may stand before its noun or after it, and a predicate only after.
type superlative struct {
	by                   Measure
	least                bool
	adjective, predicate string
}

var superlatives = []superlative{
	{ByCost, false, `most (?:expensive|costly)|costliest|priciest|dearest`, `(?:costs?(?: me| us)?|(?:did|have) (?:i|we) spen[dt]) (?:the )?most(?: money)?(?: on| in)?`},
	{ByCost, true, `cheapest|least (?:expensive|costly)`, `costs?(?: me| us)? (?:the )?least`},
	{ByStart, true, `(?:very )?first|earliest|oldest`, `came first`},
	{ByDuration, false, `longest`, `(?:took|lasted|ran) (?:the )?(?:longest|most time)|(?:did|have) (?:i|we) spen[dt] (?:the )?most time(?: on| in)?`},
	{ByDuration, true, `shortest|quickest`, `took (?:the )?least time`},
	{ByEdits, false, `most (?:often |frequently |heavily )?` + editing + `|biggest|largest`, `(?:\w+ ){0,2}` + editing + ` (?:the )?most(?: often| frequently| files)?|ha[ds] the most edits`},
	{ByTurns, false, `busiest|most active`, `ha[ds] the most (?:turns|prompts)|(?:did|have|do) (?:i|we) work(?:ed)? (?:on|in) (?:the )?most`},
}

// The patterns have a number and a noun as their groups. What follows must leave no doubt that the noun
// is the thing ranked: "the first session token" and "the first day of the month" are topics.
const endsPhrase = `(?:$|\s*[?.!,]| (?:ever|so far|in|on|about|for|with|was|were|is|are|i|we|that|by)\b)`

var rankings = func() (all [][2]lazyPattern) {
	for _, s := range superlatives {
		all = append(all, [2]lazyPattern{
			pattern(`\b(?:my|our|the|top) (?:top )?(?:(\d\d?|two|three|four|five|ten) )?(?:` + s.adjective + `) ` + groupWords + `\b` + endsPhrase),
			pattern(`\b(?:which|what) (?:of (?:my|our|the) )?(?:(\d\d?) )?` + groupWords + ` (?:(?:was|were|is|are) (?:the |my )?(?:` + s.adjective + `)|` + s.predicate + `)(?: time)?\b`),
		})
	}
	return all
}()

// takeRanking reports whether the question asks for the most or the least of something.
func (q *Question) takeRanking(s *sentence) bool {
	for i, patterns := range rankings {
		for form, p := range patterns {
			// "The first commit" and "the largest file" may be anyone's, and nothing to do with the history.
			if s.take(p(), func(m []string) bool {
				noun := strings.ToLower(m[2])
				r := Ranking{Group: groups[noun[:min(3, len(noun))]], By: superlatives[i].by, Least: superlatives[i].least, Limit: 1}
				if strings.HasSuffix(noun, "s") {
					r.Limit = cmp.Or(countOf(m[1]), usualLimit)
				}
				if strings.HasSuffix(strings.ToLower(m[0]), "most time") {
					r.By = ByDuration
				}
				if !q.Personal && form == 0 && r.Group != Session && r.By != ByCost && !strings.Contains(strings.ToLower(m[0]), "most ") {
					return false
				}
				q.Ranking = r
				return true
			}) {
				return true
			}
		}
	}
	return false
}

func countOf(word string) int {
	n, _ := strconv.Atoi(word) // zero for a word
	return max(n, slices.Index(strings.Fields("- one two three four five six seven eight nine ten"), strings.ToLower(word)))
}

// A State narrows pull requests to those that stand so.
type State string

// The states.
const (
	Open   State = "open"
	Merged State = "merged"
	Closed State = "closed"
)

var (
	unfinished = pattern(`\b(?:what|which|anything|any|is there|show|list)\b(?:'s| (?:is|are|was|were|work|tasks?|sessions?|branches|else|me|my|did|do|have|i|we|leave|left|still|anything))*` +
		` (?:unfinished|incomplete|in progress|outstanding|not (?:yet )?(?:finished|done)|left(?: to do)?|remain(?:s|ing)(?: to (?:do|be done))?)` +
		`(?: work| tasks?)?(?:$|\s*[?.!]| (?:on|in|for|from|of)\b)`)
	stillOpen = pattern(`^(?:what(?:'s| is| are)?|is anything|anything) (?:do (?:i|we) (?:still )?have )?(?:still )?open(?:$|\s*[?.!]| (?:on|in|for)\b)`)
	// "Open" alone may be the verb of "which did I open".
	pullState = pattern(`\b(?:only (?:the )?)?(?:(?:(?:are|is|were|was|got|remain|have been) )+(?:still )?(open|merged|closed|unmerged|not merged)|still (open)|` +
		`(?:did (?:i|we) )(merge)|(open|merged|closed|unmerged)( (?:prs?|pull requests?|mrs|merge requests?)))\b`)
	listsPulls = pattern(asksFor + `(?:prs?|pull requests?|mrs|merge requests?)\b`)
	ticket     = pattern(`\b(?:(?:ticket|issue) )?([a-z]{2,10}-\d{1,7})\b`)
	reviews    = pattern(`\bwhat (?:did|have|has|do) (?:the |any )?(?:code )?review(?:ers?|s)? (?:sa(?:y|id)|th(?:ink|ought)|f(?:ind|ound)|ask(?:ed)? for|flag(?:ged)?)\b|` +
		`\bwhat (?:was|were) the review(?:ers?'?s?)? (?:feedback|comments)\b`)
)

// takeSelection reads what narrows and orders the facts. It reports whether that settles the intent.
func (q *Question) takeSelection(s *sentence) bool {
	switch {
	case q.takeRanking(s):
		q.Intent = Ranked
	case s.take(unfinished(), nil):
		q.Intent = Unfinished
		s.take(ticket(), func(m []string) bool {
			q.Ticket = strings.ToUpper(m[1])
			return true
		})
	case s.take(stillOpen(), nil):
		q.Intent, q.State = PullRequests, Open
	case s.take(reviews(), nil):
		q.Intent = Reviews
	default:
		without := func(m []string) string { return strings.Replace(s.text, m[0], strings.TrimSpace(m[5]), 1) }
		if m := pullState().FindStringSubmatch(s.text); m != nil && listsPulls().MatchString(without(m)) {
			q.State = map[string]State{"merged": Merged, "merge": Merged, "closed": Closed}[strings.ToLower(m[1]+m[3]+m[4])]
			q.State, s.text = cmp.Or(q.State, Open), without(m)
			s.tidy()
		}
		return false
	}
	return true
}
