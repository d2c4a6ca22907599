package link

import (
	"cmp"
	"regexp"
	"strings"

	storagev1 "github.com/chronicle/chronicle/gen/chronicle/storage/v1"
)

// The subjects that forges and git give to merges and squashes.
var (
	githubMerge    = regexp.MustCompile(`^Merge pull request #(\d{1,9}) from [^/\s]+/(\S+)`)
	bitbucketMerge = regexp.MustCompile(`^Merged in (\S+) \(pull request #(\d{1,9})\)`)
	azureMerge     = regexp.MustCompile(`^Merged PR (\d{1,9}): (.*)`)
	giteaMerge     = regexp.MustCompile(`^Merge pull request '(.*)' \(#(\d{1,9})\) from (\S+) into `)
	gitMerge       = regexp.MustCompile(`^Merge (?:branch '([^']+)'|remote-tracking branch '[^/']+/([^']+)')`)
	gitlabRequest  = regexp.MustCompile(`(?m)^See merge request \S*!(\d{1,9})\s*$`)
	numbered       = regexp.MustCompile(`^(.*\S) \([#!](\d{1,9})\)$`)
)

// ParseMerge reads what a commit's message says was merged. It returns nil for an ordinary commit.
func ParseMerge(subject, body string) *storagev1.MergeMessage {
	title, _, _ := strings.Cut(body, "\n")
	if m := githubMerge.FindStringSubmatch(subject); m != nil {
		return &storagev1.MergeMessage{Number: m[1], Branch: m[2], Title: strings.TrimSpace(title)}
	}
	if m := bitbucketMerge.FindStringSubmatch(subject); m != nil {
		return &storagev1.MergeMessage{Number: m[2], Branch: m[1], Title: strings.TrimSpace(title)}
	}
	if m := azureMerge.FindStringSubmatch(subject); m != nil {
		return &storagev1.MergeMessage{Number: m[1], Title: m[2]}
	}
	if m := giteaMerge.FindStringSubmatch(subject); m != nil {
		return &storagev1.MergeMessage{Number: m[2], Branch: m[3], Title: m[1]}
	}
	if m := gitMerge.FindStringSubmatch(subject); m != nil {
		merge := &storagev1.MergeMessage{Branch: cmp.Or(m[1], m[2])}
		if request := gitlabRequest.FindStringSubmatch(body); request != nil {
			merge.Number, merge.Title = request[1], strings.TrimSpace(strings.TrimPrefix(title, strings.TrimSpace(request[0])))
		}
		return merge
	}
	if m := numbered.FindStringSubmatch(subject); m != nil {
		return &storagev1.MergeMessage{Number: m[2], Title: m[1]}
	}
	return nil
}
