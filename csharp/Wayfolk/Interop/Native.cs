using System;
using System.Runtime.InteropServices;

namespace Wayfolk.Raw;

[StructLayout(LayoutKind.Sequential)]
internal struct Vec2
{
    public double X, Z;
}

[StructLayout(LayoutKind.Sequential)]
internal struct Vec3
{
    public double X, Y, Z;
}

[StructLayout(LayoutKind.Sequential)]
internal unsafe struct Slice
{
    public void* Data;
    public UIntPtr Count;

    public readonly int Length => checked((int)Count);

    public readonly Span<T> As<T>() where T : unmanaged => new(Data, Length);
}

[StructLayout(LayoutKind.Sequential)]
internal struct Callback
{
    public IntPtr Function, Context;
}

internal static partial class Native
{
    // Not "wayfolk", which on Windows would be the same file as Wayfolk.dll.
    internal const string Library = "wayfolk_c";

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    internal static extern IntPtr wayfolk_last_error();
}
