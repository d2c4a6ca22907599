// Package standup says where each piece of work stands, from what the tools did and never from
// what the agent claimed.
package standup

import (
	"cmp"
	"slices"

	"google.golang.org/protobuf/types/known/timestamppb"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/services/insights/internal/history"
)

// Items returns an item for each branch: done, then in progress, then explored, and the latest first within each.
func Items(h history.History) []*chroniclev1.StandupItem { return itemsOf(h, item) }

// TeamItems is like Items for several people's history, with an item for each person on a branch.
func TeamItems(h history.History) []*chroniclev1.StandupItem {
	return itemsOf(h, func(work *history.Work) *chroniclev1.StandupItem {
		item := item(work)
		item.Owner, item.ResumeCommand = work.Steps[0].Session.GetOwner(), "" // it works only on its owner's machine
		return item
	})
}

func itemsOf(h history.History, item func(*history.Work) *chroniclev1.StandupItem) []*chroniclev1.StandupItem {
	var items []*chroniclev1.StandupItem
	for _, work := range h.Work() {
		items = append(items, item(work))
	}
	slices.SortStableFunc(items, func(a, b *chroniclev1.StandupItem) int {
		return cmp.Or(cmp.Compare(a.GetStatus(), b.GetStatus()), b.GetLastTime().AsTime().Compare(a.GetLastTime().AsTime()))
	})
	return items
}

func item(work *history.Work) *chroniclev1.StandupItem {
	pulls, others := work.Refs()
	last := work.Steps[len(work.Steps)-1]
	item := &chroniclev1.StandupItem{
		Repository: work.Repository, Branch: work.Branch, Folder: work.Folder,
		Files: editedFiles(work), Refs: slices.Concat(pulls, others), SessionIds: sessionIDs(work),
		ResumeCommand: last.Session.GetResumeCommand(), LastTime: timestamppb.New(history.End(last.Turn)),
	}
	item.Status, item.Reason = judge(work, replay(work), pulls)
	item.Summary, item.Also = summarise(work, item, pulls)
	return item
}

func editedFiles(work *history.Work) []*chroniclev1.File {
	var files []*chroniclev1.File
	edits := map[string]int{}
	for _, step := range work.Steps {
		for _, call := range step.Turn.GetToolCalls() {
			for _, path := range history.Edits(call) {
				if edits[path]++; edits[path] == 1 {
					files = append(files, &chroniclev1.File{Path: path, Edited: true})
				}
			}
		}
	}
	slices.SortStableFunc(files, func(a, b *chroniclev1.File) int { return edits[b.GetPath()] - edits[a.GetPath()] })
	return files
}

func sessionIDs(work *history.Work) []string {
	var ids []string
	seen := map[string]bool{}
	for _, step := range slices.Backward(work.Steps) {
		if id := step.Session.GetId(); !seen[id] {
			seen[id], ids = true, append(ids, id)
		}
	}
	return ids
}
