package question

import (
	"regexp"
	"slices"
	"strings"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/session/agent"
	"github.com/chronicle/chronicle/internal/session/refs"
)

const name = `(\w(?:[\w./-]*\w)?)`

var (
	withAgent = pattern(`\b(?:in|with|using|from|via|through) (?:the )?(` + agentNames() + `)(?:$|[ ?,!]|\.$)`)
	// A name is called a repository or branch, or else follows a preposition and ends its phrase.
	calledRepository = pattern(`\b(?:(?:in|on|for|of|from|to) )?(?:(?:the |my |our )?` + name + ` (?:repo|repository|project)\b)`)
	repositoryCalled = pattern(`\b(?:(in|on|for|of|from|to) )?(?:the )?(?:repo|repository) ` + name)
	calledBranch     = pattern(`\b(?:(?:in|on|for|of|from|to) )?(?:(?:the |my |our )?` + name + ` branch\b)`)
	branchCalled     = pattern(`\b(?:(in|on|for|of|from|to) )?(?:the )?branch ` + name)
	severalPlaces    = pattern(`\b(?:in|across|for) (?:both |the )?(\w[\w./-]*(?:(?:,|,? and|,? or) \w[\w./-]*\w)+)(?: (?:repos|repositories))?`)
	placed           = pattern(`\b(in|on|for|to) ` + name)
)

// agentNames returns a pattern for the name of any agent. Each agent's full name is tried before its nicknames.
func agentNames() string {
	var names []string
	for _, p := range agent.All() {
		for _, name := range p.SpokenNames() {
			names = append(names, regexp.QuoteMeta(strings.ToLower(name)))
		}
	}
	return strings.Join(names, "|")
}

func (q *Question) takePlace(s *sentence, names Names) {
	s.take(withAgent(), func(m []string) bool {
		q.Agent = agent.ID(m[1])
		return true
	})
	s.take(severalPlaces(), func(m []string) bool {
		listed := slices.DeleteFunc(strings.Fields(strings.ReplaceAll(m[1], ",", "")), isFiller)
		if !slices.ContainsFunc(listed, func(name string) bool { return !names.Repository(name) }) {
			q.Repositories = listed
		}
		return q.Repositories != nil
	})
	into := func(field *string, name string, ok bool) bool {
		if ok {
			*field = name
		}
		return ok
	}
	// "in repo x" is a filter even if there is no such repository, and then finds nothing.
	_ = s.take(repositoryCalled(), func(m []string) bool {
		return into(&q.Repository, m[2], !isFiller(m[2]) && (m[1] != "" || names.Repository(m[2])))
	}) || s.take(calledRepository(), func(m []string) bool { return into(&q.Repository, m[1], !isFiller(m[1]) && names.Repository(m[1])) })
	_ = s.take(branchCalled(), func(m []string) bool {
		return into(&q.Branch, m[2], !isFiller(m[2]) && (m[1] != "" || names.Branch(m[2])))
	}) || s.take(calledBranch(), func(m []string) bool { return into(&q.Branch, m[1], !isFiller(m[1]) && names.Branch(m[1])) })

	for s.take(placed(), func(m []string) bool {
		_, rest, _ := strings.Cut(s.text, m[0])
		next, _, _ := strings.Cut(strings.TrimSpace(rest), " ")
		slashed, preposition := strings.Contains(m[2], "/"), strings.ToLower(m[1])
		if isFiller(m[2]) || isFile(m[2]) || !slashed && !isFiller(next) {
			return false
		}
		return q.Repository == "" && into(&q.Repository, m[2], (slashed || preposition == "in") && names.Repository(m[2])) ||
			q.Branch == "" && into(&q.Branch, m[2], (slashed || preposition == "on") && names.Branch(m[2]))
	}) {
	}
}

var (
	link     = pattern(`https?://\S+`)
	numbered = pattern(`(?:\b(?:(pr|pull request|mr|merge request)|(issue)) (?:([\w./-]+)?[#!])?|(?:\b([\w./-]+))?#)(\d{1,9})\b`)
	commit   = pattern(`\b(commit )?([0-9a-f]{7,40})\b`)
	path     = pattern(`(?:\b(?:the )?file )?((?:[a-z]:)?[\w@~./\\-]*\w)(?::\d+)*(?: file\b)?`)
	fileName = pattern(`[\w-]\.[a-z][a-z0-9]{0,6}$|(?:^|/)(?:\.[a-z][\w-]{2,}|(?-i:Makefile|Dockerfile))$`)
)

// products have names that look like those of files.
var products = strings.Fields("node.js next.js nuxt.js vue.js react.js three.js d3.js express.js chart.js nest.js socket.io asp.net .net e.g i.e a.m p.m u.s")

func isFile(word string) bool {
	word = strings.ReplaceAll(word, `\`, "/")
	lower := strings.ToLower(word)
	return fileName().MatchString(word) && !slices.Contains(products, lower) && !strings.HasSuffix(lower, ".com") && !strings.HasSuffix(lower, ".org")
}

// takeThing takes a reference or a file.
func (q *Question) takeThing(s *sentence) {
	_ = s.take(link(), func(m []string) bool {
		if links := refs.Links(m[0]); len(links) > 0 {
			q.Ref = links[0]
		}
		return q.Ref != nil
	}) || s.take(numbered(), func(m []string) bool {
		switch q.Ref = (&chroniclev1.Ref{Value: m[5], Repository: m[3] + m[4]}); {
		case m[1] != "":
			q.Ref.Kind = refs.PullRequest
		case m[2] != "":
			q.Ref.Kind = refs.Issue
		}
		return true
	}) || s.take(commit(), func(m []string) bool {
		if m[1] != "" || strings.ContainsAny(m[2], "0123456789") && strings.ContainsAny(m[2], "abcdef") {
			q.Ref = &chroniclev1.Ref{Kind: refs.Commit, Value: strings.ToLower(m[2])}
		}
		return q.Ref != nil
	}) || s.take(path(), func(m []string) bool {
		if isFile(m[1]) {
			q.File = strings.TrimPrefix(strings.ReplaceAll(m[1], `\`, "/"), "./")
		}
		return q.File != ""
	})
}
