//! The seccomp filter: which sockets a confined server may open, and no kernel keyring.

use std::collections::BTreeMap;
use std::io;

use libc::{AF_INET, AF_INET6, AF_NETLINK, AF_UNIX, SOCK_DGRAM, SOCK_RAW};
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};

/// The bits of a socket's type that are not flags.
const TYPE_MASK: u64 = 0xf;
/// Marks the same call in the x32 interface, which shares x86-64's architecture code.
const X32: i64 = 0x4000_0000;

/// A connected pair of stream sockets is always allowed: it is a pipe.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Allowed {
    Nothing,
    /// In an empty network namespace: listening, which `tsx` insists on, and listing interfaces.
    NoConnections,
    /// Not Unix sockets, since abstract ones such as X11's belong to the network.
    Internet,
    /// Where something else keeps the desktop's Unix sockets out of reach.
    InternetAndUnix,
}

pub(super) fn filter(allowed: Allowed) -> Result<BpfProgram, BackendError> {
    let argument = |index, compare, value: i32| {
        SeccompCondition::new(index, SeccompCmpArgLen::Dword, compare, value.cast_unsigned().into())
    };
    let (families, error): (&[i32], _) = match allowed {
        Allowed::Nothing => (&[], libc::ENETUNREACH),
        Allowed::NoConnections => (&[AF_UNIX, AF_NETLINK], libc::ENETUNREACH),
        Allowed::Internet => (&[AF_INET, AF_INET6, AF_NETLINK], libc::EACCES),
        Allowed::InternetAndUnix => (&[AF_INET, AF_INET6, AF_NETLINK, AF_UNIX], libc::EACCES),
    };
    // A datagram can be sent to any address without connecting. For Unix sockets, raw means datagram.
    let mut datagrams = Vec::new();
    for kind in [SOCK_DGRAM, SOCK_RAW].into_iter().filter(|_| allowed != Allowed::InternetAndUnix) {
        let unix = argument(0, SeccompCmpOp::Eq, AF_UNIX)?;
        datagrams.push(SeccompRule::new(vec![unix, argument(1, SeccompCmpOp::MaskedEq(TYPE_MASK), kind)?])?);
    }

    // A call without rules is always refused. io_uring opens sockets without the calls filtered here.
    let always = [libc::SYS_add_key, libc::SYS_keyctl, libc::SYS_request_key, libc::SYS_io_uring_setup];
    let mut refused: BTreeMap<i64, Vec<SeccompRule>> = always.map(|call| (call, Vec::new())).into();
    let socket = refused.entry(libc::SYS_socket).or_default();
    if !families.is_empty() {
        let other_family = families.iter().map(|family| argument(0, SeccompCmpOp::Ne, *family));
        socket.push(SeccompRule::new(other_family.collect::<Result<_, _>>()?)?);
        socket.extend(datagrams.clone());
    }
    if !datagrams.is_empty() {
        refused.insert(libc::SYS_socketpair, datagrams);
    }
    if matches!(allowed, Allowed::Nothing | Allowed::NoConnections) {
        refused.insert(libc::SYS_connect, Vec::new());
    }
    if cfg!(target_arch = "x86_64") {
        refused.extend(refused.clone().into_keys().map(|call| (call | X32, Vec::new())));
    }
    let refuse = SeccompAction::Errno(error.cast_unsigned());
    SeccompFilter::new(refused, SeccompAction::Allow, refuse, std::env::consts::ARCH.try_into()?)?.try_into()
}

/// The filter as the kernel, and so bubblewrap, reads it.
pub(super) fn compiled(allowed: Allowed) -> io::Result<Vec<u8>> {
    let steps = filter(allowed).map_err(io::Error::other)?.into_iter();
    Ok(steps
        .flat_map(|it| [&it.code.to_ne_bytes()[..], &[it.jt, it.jf], &it.k.to_ne_bytes()].concat())
        .collect())
}
