using System;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;

namespace Wayfolk;

[UnmanagedFunctionPointer(CallingConvention.Cdecl)]
internal delegate byte RawCallback(IntPtr context, IntPtr call, IntPtr result);

/// <summary>IL2CPP knows a callback by an attribute of this name, from any namespace.</summary>
[AttributeUsage(AttributeTargets.Method)]
internal sealed class MonoPInvokeCallbackAttribute(Type type) : Attribute
{
    public Type Type { get; } = type;
}

/// <summary>A delegate that the library may call while one of its functions runs.</summary>
internal sealed class HeldCallback(Func<IntPtr, IntPtr, bool> run)
{
    public Func<IntPtr, IntPtr, bool> Run { get; } = run;

    public ExceptionDispatchInfo? Thrown { get; set; }
}

internal static unsafe class Callbacks
{
    private static readonly RawCallback s_entry = Enter;
    private static readonly IntPtr s_pointer = Marshal.GetFunctionPointerForDelegate(s_entry);

    // No exception may pass through the library.
    [MonoPInvokeCallback(typeof(RawCallback))]
    private static byte Enter(IntPtr context, IntPtr call, IntPtr result)
    {
        var held = (HeldCallback)GCHandle.FromIntPtr(context).Target;
        try
        {
            return Conversions.WriteBool(held.Thrown is null && held.Run(call, result));
        }
        catch (Exception error)
        {
            held.Thrown = ExceptionDispatchInfo.Capture(error);
            return 0;
        }
    }

    private static Raw.Callback Of<T>(T? own, Func<T, IntPtr, IntPtr, bool> run) where T : Delegate =>
        own is null ? default : new() { Function = s_pointer, Context = Scope.Hold(new((call, result) => run(own, call, result))) };

    private static string TextAt(IntPtr call) => Conversions.ReadText(*(IntPtr*)call, null) ?? "";

    public static Raw.Callback WriteCallbackTextVoid(Action<string>? tell) => Of(tell, static (tell, call, _) =>
    {
        tell(TextAt(call));
        return true;
    });

    public static Raw.Callback WriteCallbackProgressVoid(Action<Progress>? tell) => Of(tell, static (tell, call, _) =>
    {
        tell(Conversions.ReadProgress(*(Raw.Progress*)call, null));
        return true;
    });

    public static Raw.Callback WriteCallbackVoidDouble(Func<double>? draw) => Of(draw, static (draw, _, result) =>
    {
        *(double*)result = draw();
        return true;
    });

    public static Raw.Callback WriteCallbackTextSliceByte(Func<string, byte[]?>? read) => Of(read, static (read, call, result) =>
    {
        var bytes = read(TextAt(call));
        *(Raw.Slice*)result = Scope.Copy<byte>(bytes);
        return bytes is not null;
    });
}
