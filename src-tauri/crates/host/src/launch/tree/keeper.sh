# shellcheck shell=sh
# Runs "$@" and outlives it just long enough to kill its descendants.
# Descriptor 3 is the lifeline: a pipe that ends when Assent closes it or dies.
# On Linux this shell is a subreaper, so every orphan below it becomes its child, daemons too.

# Kills this shell's children, but for the watcher. Fails when there are none.
kill_children() {
    children=
    read -r children <"/proc/$$/task/$$/children"
    none=1
    for child in $children; do
        [ "$child" != "$watcher" ] || continue
        # One that has died meanwhile counts too, since it may have left orphans.
        kill -KILL "$child"
        none=0
    done
    return $none
}

exec 9>&2 2>/dev/null
trap : HUP INT TERM
(
    trap '' HUP INT TERM
    exec <&3 >/dev/null 4<&- 5<&- 9>&-
    read -r _
    read -r watcher _ </proc/self/stat
    # Without a list of children there is only the process group.
    [ -r "/proc/$$/task/$$/children" ] || kill -KILL 0
    # The server may not have been forked yet.
    until kill_children || [ ! -e "/proc/$$/fd/9" ]; do :; done
) &
(exec "$@" 2>&9 3<&- 9>&-)
status=$?
watcher=$!

# Each round uncovers the next generation. The subshell makes this shell reap the last one.
rounds=0
while [ $((rounds += 1)) -le 1000 ] && kill_children; do (:); done
exit $status
