---@meta
-- For editors only: this file is never loaded.

---What the parts need from Rust, and from each other. Each part gets this as its argument.
---@class busted.Runtime
---@field load fun(part: string): fun(runtime: busted.Runtime): any Compiles a part.
---@field part fun(name: string): any What a part returns. It runs the first time it is asked for.
---@field globals table The table through which a suite reaches its globals.
---@field next fun(t: table, key?: any): any, any Lua's own `next`: quicker, in no fixed order.
---@field finish? fun() Called once the suite's file has run to its end.
---@field case fun(name: string, body: fun()) Runs a test, unless `-k` leaves it out. It passes if it raises nothing.
---@field afterwards? fun() If a test leaves this set, `case` takes it and runs it as part of that test.
---@field attempt fun(body: function, name: string): boolean, string? Reports an error under the running test, or else under `name`. Gives whether `body` reached its end, and the reason if it skipped.
---@field fresh_world fun() Drops the running test's world.
---@field explain fun(failure: busted.Failure): string Gives the text to raise for a failure.
---@field fail fun(state: busted.State, message: any, expected: string, why: table) Raises a failure; see `failure.lua`.
---@field unknown fun(kind: string, word: string, known: string[]): string Gives the text to raise for a misspelt word.
---@field show fun(value: any): string A value as a failure shows it.
---@field matchers table<string, function> Set once `match` is loaded.
---@field spy_made? fun(spy: busted.Spy)
---@field passed fun(name: string) Counts an assertion that held.

---Why an assertion failed.
---@class busted.Failure
---@field message string
---@field notes string[]
---@field labels? busted.Label[]
---@field differ? { got: any, want: any } Two values whose differences are to be listed.

---What to say under one argument of the failed call.
---@class busted.Label
---@field [1] integer The argument's position.
---@field [2] "got"|"want"|"unwanted"|"condition"
---@field [3] any Its value.

---What the modifiers in a chain have said so far.
---@class busted.State
---@field mod boolean False under `not` or `no`.
---@field payload? any The spy or array that the assertion is about.
---@field failure_message? any

---A call's arguments or results.
---@class busted.Packed
---@field n integer
---@field [integer] any
