package copilotcli

import (
	"cmp"
	"regexp"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/logparse/extract"
	"github.com/chronicle/chronicle/internal/logparse/rawjson"
	"github.com/chronicle/chronicle/internal/logparse/toolcall"
)

// stillRunning matches the trailer of a command that outlasted its call, and captures its shell's id.
var stillRunning = regexp.MustCompile(`^<command (?:with (?:shellId|sessionId|id): (\S+) is still running|started in (?:detached )?background with (?:shellId|sessionId|id): ([^\s>]+))`)

// backgroundID is the id under which the Builder keeps the command that a shell is still running.
func backgroundID(shell string) string { return "shell " + shell }

// completeCommand ends a call that ran a command.
func (c *conversation) completeCommand(call *chroniclev1.ToolCall, id string, e *event, output rawjson.String) {
	output, trailer, code := cutTrailer(e, output)
	if code == nil && call.Outcome == toolcall.Succeeded {
		if match := stillRunning.FindSubmatch(trailer); match != nil {
			c.MoveTool(id, backgroundID(string(match[1])+string(match[2])))
			call.Outcome = chroniclev1.ToolOutcome_TOOL_OUTCOME_UNSPECIFIED
		}
	}
	setExit(call, code, output)
}

// completeShellRead ends a call that read more of a command's output. The exit code is that command's.
func (c *conversation) completeShellRead(call *chroniclev1.ToolCall, shell string, e *event, output rawjson.String) {
	output, _, code := cutTrailer(e, output)
	if call.Outcome == toolcall.Failed {
		setOutput(call, extract.Ends(output))
	}
	if command := c.Tool(backgroundID(shell)); command != nil && code != nil {
		c.ForgetTool(backgroundID(shell))
		command.Outcome = toolcall.Succeeded
		setExit(command, code, output)
	}
}

// cutTrailer prefers the exit code that the event records to the one in the output.
func cutTrailer(e *event, output rawjson.String) (body rawjson.String, trailer []byte, code *int32) {
	body, trailer, code = toolcall.CutTrailer(output)
	return body, trailer, cmp.Or(extract.ExitCode(e.data.Get("shellExecution").Get("exitCode")), code)
}

// setExit corrects the outcome, since the runtime calls any command that it could start a success.
func setExit(call *chroniclev1.ToolCall, code *int32, output rawjson.String) {
	if call.ExitCode = code; call.Outcome == toolcall.Denied {
		return
	}
	if call.GetExitCode() != 0 {
		call.Outcome = toolcall.Failed
	}
	setOutput(call, extract.CommandOutput(call.Command, call.Outcome == toolcall.Failed, output))
}
