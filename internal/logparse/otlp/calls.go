package otlp

import (
	"cmp"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/logparse/extract"
	"github.com/chronicle/chronicle/internal/logparse/rawjson"
	"github.com/chronicle/chronicle/internal/logparse/toolcall"
)

func modelCall(a attributes, at *timestamppb.Timestamp) *chroniclev1.ModelCall {
	call := &chroniclev1.ModelCall{
		Id: a.label("gen_ai.response.id"), Time: proto.CloneOf(at), RequestCount: 1,
		Model:      extract.Model(a.label("gen_ai.response.model", "gen_ai.request.model")),
		Compaction: a.text("github.copilot.request.type") == "compaction",
	}
	used := &chroniclev1.Usage{
		InputTokens:     a.tokens("gen_ai.usage.input_tokens"),
		OutputTokens:    a.tokens("gen_ai.usage.output_tokens"),
		CacheReadTokens: a.tokens("gen_ai.usage.cache_read.input_tokens", "gen_ai.usage.cache_read_input_tokens"),
		CacheWriteTokens: a.tokens("gen_ai.usage.cache_write.input_tokens", "gen_ai.usage.cache_creation.input_tokens",
			"gen_ai.usage.cache_creation_input_tokens"),
		NanoAiu: extract.NanoAIU(rawjson.Value(a.text("github.copilot.nano_aiu", "copilot_chat.copilot_usage_nano_aiu"))),
	}
	// The "cost" is the model's multiplier. Only a call that a person started is charged it.
	if multiplier, by := extract.Requests(rawjson.Value(a.text("github.copilot.cost"))), a.text("github.copilot.initiator"); multiplier != nil && by != "" {
		if used.PremiumRequests = new(0.0); by == "user" {
			used.PremiumRequests = multiplier
		}
	}
	if proto.Size(used) > 0 {
		call.Usage, call.Basis = used, chroniclev1.UsageBasis_USAGE_BASIS_CALL
	}
	return call
}

func toolCall(a attributes, failed bool) *chroniclev1.ToolCall {
	name, text := a.label("gen_ai.tool.name"), a.text("gen_ai.tool.call.arguments")
	arguments, err := rawjson.Parse([]byte(text))
	if err != nil { // a patch, or a value that the exporter cut short
		arguments = rawjson.Value(`"` + string(rawjson.Escape(text)) + `"`)
	}
	call := toolcall.Copilot(name, arguments)
	switch {
	case call.Kind == toolcall.Shell:
		call.Command = cmp.Or(call.Command, a.label("github.copilot.tool.parameters.command"))
		call.ExitCode = extract.ExitCode(rawjson.Value(a.text("process.exit.code")))
	case call.Evidence == nil && (call.Kind == toolcall.Read || call.Kind == toolcall.Edit):
		call = toolcall.OnFiles(name, call.Kind, a.label("github.copilot.tool.parameters.file_path"))
	}
	if e := call.Evidence; e != nil {
		e.Paths = slices.DeleteFunc(e.Paths, isScratch)
	}
	outcome := toolcall.Succeeded
	if why := a.text("error.type"); why == "denied" || why == "rejected" {
		outcome = toolcall.Denied
	} else if failed {
		outcome = toolcall.Failed
	}
	toolcall.FinishCopilot(call, outcome, rawjson.Escape(a.text("gen_ai.tool.call.result")))
	return call
}

// isScratch reports whether a path is one of the agent's own files, such as its plan.
func isScratch(path string) bool {
	return strings.Contains(strings.ReplaceAll(path, `\`, "/"), ".copilot/session-state/") || strings.Contains(path, "copilot-tool-output-")
}
