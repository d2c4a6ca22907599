package vscodechat

import (
	"slices"
	"strings"

	"github.com/chronicle/chronicle/client/sources/internal/turns"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/logparse/extract"
	"github.com/chronicle/chronicle/internal/logparse/linehash"
	"github.com/chronicle/chronicle/internal/logparse/rawjson"
)

// An edit is a change that VS Code applied to a file. It is better proof than a tool call, which may have
// failed without a sign, and in edit mode there is no tool call at all.
type edit struct {
	part, path string
	// after is the number of tool calls that came before it.
	after int
	// written is the text that it put in, if the part has that.
	written []uint64
}

func (tc *toolCalls) addEdits(part rawjson.Object) {
	kind := extract.Label(part.Get("kind"))
	add := func(v rawjson.Value) {
		if path := readURI(v).filePath(); path != "" && !isScratch(path) {
			tc.edits = turns.Append(tc.edits, edit{part: kind, path: path, after: len(tc.calls), written: writtenBy(part)})
		}
	}
	switch kind {
	case "textEditGroup", "notebookEditGroup", "externalEdit":
		add(part.Get("uri"))
	case "workspaceEdit":
		for change := range part.Get("edits").Items() {
			add(change.Get("oldResource"))
			add(change.Get("newResource"))
		}
	}
}

// writtenBy returns the lines that a group of text edits put in.
func writtenBy(part rawjson.Object) []uint64 {
	var lines []uint64
	for batch := range part.Get("edits").Items() {
		for change := range batch.Items() {
			for line := range strings.Lines(change.Get("text").Body().Decode()) {
				lines = linehash.Append(lines, line)
			}
		}
	}
	return lines
}

// attachEdits makes each edit the work of a successful call: one that names the file, else the last
// before it that names none, else one made up for it.
func (tc *toolCalls) attachEdits() {
	if len(tc.edits) == 0 {
		return
	}
	var editors, unnamed []int
	named := map[string][]*chroniclev1.ToolCall{}
	for i, call := range tc.calls {
		if call.Kind != kindEdit || call.Outcome == failed || call.Outcome == denied {
			continue
		}
		if editors = append(editors, i); len(call.Evidence.Paths) == 0 {
			unnamed = append(unnamed, i)
		}
		for _, path := range call.Evidence.Paths {
			named[pathKey(path)] = append(named[pathKey(path)], call)
		}
	}
	// A call that names a file which was not changed has failed quietly, or so it seems.
	for _, i := range editors {
		if len(tc.calls[i].Evidence.Paths) > 0 {
			tc.calls[i].Outcome = unfinished
		}
	}
	for _, e := range tc.edits {
		key := pathKey(e.path)
		if named[key] == nil {
			call := &chroniclev1.ToolCall{Name: e.part, Kind: kindEdit, Evidence: &chroniclev1.Evidence{}}
			if before, _ := slices.BinarySearch(unnamed, e.after); before > 0 {
				call = tc.calls[unnamed[before-1]]
			} else {
				tc.calls = append(tc.calls, call)
			}
			call.Evidence.Paths, named[key] = append(call.Evidence.Paths, e.path), []*chroniclev1.ToolCall{call}
		}
		for _, call := range named[key] {
			call.Outcome = succeeded
		}
		if evidence := named[key][0].Evidence; len(e.written) > 0 {
			evidence.Edits = turns.Append(evidence.Edits, &chroniclev1.Edit{Path: e.path, Added: e.written})
		}
	}
}

// pathKey is the same for a model's spelling of a Windows path and VS Code's.
func pathKey(path string) string {
	if path = strings.ReplaceAll(path, `\`, "/"); strings.Index(path, ":") == 1 {
		return strings.ToLower(path)
	}
	return path
}

// isScratch reports whether a path is one of the agent's own files, such as a saved tool result.
func isScratch(path string) bool {
	path = strings.ReplaceAll(path, `\`, "/")
	return strings.Contains(path, "/User/workspaceStorage/") || strings.Contains(path, "/User/globalStorage/")
}
