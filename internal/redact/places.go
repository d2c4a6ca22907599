package redact

import (
	"slices"
	"strings"
)

// A place returns the secrets that stand in one position among a command's arguments.
type place func(args []value) []span

// A holder returns the part of an argument that is secret, if any.
type holder func(value) span

// An option is a flag whose value has a credential in it.
type option struct {
	// flags are its spellings, separated by spaces.
	flags string
	// switches are the one-letter flags that take no value, and so can be combined with it, as in -su.
	switches string
	// attached is set if the value must follow the flag with no space, and apart if it must not.
	attached, apart bool
	// first is set if only its first use counts, as the rest is another command.
	first bool
	// holds is by default the whole value.
	holds holder
}

func (o option) in(args []value) (found []span) {
	holds := o.holds
	if holds == nil {
		holds = whole(argumentPassword)
	}
	for i, arg := range args {
		switch n := o.length(arg.text); {
		case n == 0:
			continue
		case n < len(arg.text):
			found = append(found, holds(arg.from(n)))
		case !o.attached && i+1 < len(args):
			found = append(found, holds(args[i+1]))
		}
		if o.first {
			break
		}
	}
	return found
}

// length returns how much of an argument comes before the option's value, or 0 if it is another argument.
func (o option) length(arg string) int {
	if arg == "" || !among(arg[0], "-/") {
		return 0
	}
	for flag := range strings.FieldsSeq(o.flags) {
		rest, ok := strings.CutPrefix(arg, flag)
		if ok && rest != "" && (rest[0] == '=' || rest[0] == ':' && flag[0] == '/') {
			return len(flag) + 1
		}
		if ok && (rest == "" || o.attached) {
			return len(flag)
		}
		at := 1 + leading(arg[1:], func(c byte) bool { return among(c, o.switches) })
		if !o.apart && len(flag) == 2 && flag[0] == '-' && arg[0] == '-' && strings.HasPrefix(arg[at:], flag[1:]) {
			return at + 1
		}
	}
	return 0
}

func operands(args []value) []value {
	return slices.DeleteFunc(slices.Clone(args), func(v value) bool {
		return !v.quoted && v.text != "" && among(v.text[0], "-/<>") && (len(v.text) < 12 || !unlikeProse(v.text))
	})
}

// operand is the nth argument that is not a flag. If more follow, the command's name
// may be part of a sentence, and a plain word is not taken for a password.
func operand(n int) place {
	return func(args []value) []span {
		if len(operands(args)) == n {
			return operandIf(n, argumentPassword)(args)
		}
		return operandIf(n, unlikeProse)(args)
	}
}

func operandIf(n int, secret func(string) bool) place {
	return func(args []value) []span {
		if args = operands(args); len(args) < n {
			return nil
		}
		return []span{args[n-1].where(secret)}
	}
}

// lastOperand is the last argument that is not a flag, of a command that takes n of them or one more.
func lastOperand(n int) place {
	return func(args []value) []span {
		if count := len(operands(args)); count > n+1 {
			return slices.Concat(operand(n)(args), operand(n+1)(args))
		} else if count >= n {
			return operand(count)(args)
		}
		return nil
	}
}

func anyOperand(holds holder) place {
	return func(args []value) (found []span) {
		for _, arg := range operands(args) {
			found = append(found, holds(arg))
		}
		return found
	}
}

// after looks only at what follows one of some subcommands.
func after(subcommands string, p place) place {
	return func(args []value) []span {
		if i := slices.IndexFunc(args, func(v value) bool { return listed(v.text, subcommands) }); i >= 0 {
			return p(args[i+1:])
		}
		return nil
	}
}

// given looks only if an argument has the text in it.
func given(text string, p place) place {
	return onlyIf(func(v value) bool { return strings.Contains(v.text, text) }, p)
}

// withSwitch looks only if a one-letter flag is set, alone or among others.
func withSwitch(letter byte, p place) place {
	return onlyIf(func(v value) bool { return len(v.text) > 1 && v.text[0] == '-' && among(letter, v.text) }, p)
}

func onlyIf(present func(value) bool, p place) place {
	return func(args []value) []span {
		if !slices.ContainsFunc(args, present) {
			return nil
		}
		return p(args)
	}
}

// setting is a name and then its value, as in "npm config set _authToken VALUE".
func setting(args []value) []span {
	if args = operands(args); len(args) < 2 {
		return nil
	}
	name, v := args[0].text, args[1]
	k := kindOf(name)
	if k == harmless && mentions(name, "token") {
		k = possibleKey // pypi-token.internal
	}
	return []span{when(k.fits(v.text, v.quoted || len(args) == 2), v.span())}
}

func whole(secret func(string) bool) holder {
	return func(v value) span { return v.where(secret) }
}

func afterSeparator(separator string, secret func(string) bool) holder {
	return func(v value) span {
		before, _, ok := strings.Cut(v.text, separator)
		if !ok || strings.Contains(v.text, "://") && separator == ":" || strings.Contains(before, "${") && !strings.Contains(before, "}") {
			return span{}
		}
		return v.from(len(before) + len(separator)).where(secret)
	}
}

// login holds a user and a password, or only a key in the place of the user.
func login(separator string) holder {
	return func(v value) span {
		user, password, _ := strings.Cut(v.text, separator)
		if len(password) <= 1 && generated(user, 20) {
			return span{v.start, v.start + len(user)}
		}
		return afterSeparator(separator, plausible)(v)
	}
}

// oracleLogin holds user/password, with or without @database.
func oracleLogin(v value) span {
	if at := strings.LastIndexByte(v.text, '@'); at >= 0 && at < len(v.text)-1 {
		v.text = v.text[:at]
	}
	return afterSeparator("/", unlikeProse)(v)
}

// opensslPassword turns down env:NAME and file:PATH.
func opensslPassword(v value) span {
	return when(strings.HasPrefix(v.text, "pass:"), afterSeparator(":", plausible)(v))
}

// argumentPassword turns down the next flag, the ports in "--name mysql -p3306:3306",
// and the words that follow a flag in a sentence about it.
func argumentPassword(v string) bool {
	if strings.Contains(v, ":") && !has(v, isLetter) || listed(v, "flag flags option argument switch with when will") {
		return false
	}
	return plausible(v) && (v[0] != '-' || len(v) >= 12 && random(v))
}

// unlikeCode turns down JSON, whose secrets are found by their names.
func unlikeCode(v string) bool { return argumentPassword(v) && v[0] != '{' }
